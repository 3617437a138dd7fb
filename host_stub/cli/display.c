/* The protocol is that of the viewer tev: little-endian packets that create an image and update its rows. */
#include "cli/display.h"

#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { CREATE_IMAGE = 4, UPDATE_IMAGE = 6, PACKET_PIXELS = 1 << 16 };

/* In microseconds. */
enum { RETRY = 1000000, LAST_CALL = 100000, LAST_IMAGE = 1000000 };

struct Display {
    char *address, *title;
    char *host, *port; /* NULL for a Unix socket */
    GMutex lock;
    GCond changed;
    Image *next;
    enum { CALLING, ABSENT, WAITING, SENDING } state;
    bool closed;
};

static int connect_to(const struct sockaddr *address, socklen_t length) {
    const int viewer = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (viewer < 0 || connect(viewer, address, length) == 0)
        return viewer;
    close(viewer);
    return -1;
}

static int call(const Display *display) {
    if (!display->host) {
        struct sockaddr_un path = {AF_UNIX};
        g_strlcpy(path.sun_path, display->address, sizeof path.sun_path);
        return connect_to((const struct sockaddr *)&path, sizeof path);
    }
    struct addrinfo *found = NULL;
    if (getaddrinfo(display->host, display->port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found))
        return -1;
    int viewer = -1;
    for (const struct addrinfo *each = found; each && viewer < 0; each = each->ai_next)
        viewer = connect_to(each->ai_addr, each->ai_addrlen);
    freeaddrinfo(found);
    return viewer;
}

static void put(GString *packet, const void *bytes, size_t length) {
    g_string_append_len(packet, bytes, (gssize)length);
}

static GString *packet_new(char type, const char *title) {
    GString *packet = g_string_new_len((char[]){0, 0, 0, 0, type, (char)(type == CREATE_IMAGE)}, 6);
    put(packet, title, strlen(title) + 1);
    return packet;
}

static void put_channels(GString *packet) {
    put(packet, &(guint32){3}, sizeof(guint32));
    put(packet, "R\0G\0B", sizeof "R\0G\0B");
}

static bool post(int viewer, GString *packet) {
    memcpy(packet->str, &(guint32){(guint32)packet->len}, sizeof(guint32));
    ssize_t count = 1;
    for (size_t sent = 0; sent < packet->len && count > 0; sent += (size_t)count)
        count = TEMP_FAILURE_RETRY(send(viewer, packet->str + sent, packet->len - sent, MSG_NOSIGNAL));
    g_string_free(packet, true);
    return count > 0;
}

/* `size` is that of the image which the viewer has. */
static bool send_image(int viewer, const char *title, const Image *image, guint32 size[2]) {
    bool heard = true;
    if (size[0] != image->width || size[1] != image->height) {
        size[0] = image->width;
        size[1] = image->height;
        GString *packet = packet_new(CREATE_IMAGE, title);
        put(packet, size, 2 * sizeof *size);
        put_channels(packet);
        heard = post(viewer, packet);
    }
    const guint32 band = PACKET_PIXELS / (image->width + 1) + 1;
    for (guint32 top = 0; heard && top < image->height; top += band) {
        const guint32 box[] = {0, top, image->width, MIN(band, image->height - top)};
        const gint64 offsets_and_strides[] = {0, 1, 2, 3, 3, 3};
        GString *packet = packet_new(UPDATE_IMAGE, title);
        put_channels(packet);
        put(packet, box, sizeof box);
        put(packet, offsets_and_strides, sizeof offsets_and_strides);
        put(packet, image->pixels + (size_t)3 * top * image->width, 3 * sizeof(float) * box[2] * box[3]);
        heard = post(viewer, packet);
    }
    return heard;
}

/* Waits for it. NULL once the display is closed. */
static Image *take_next(Display *display) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&display->lock);
    display->state = WAITING;
    g_cond_broadcast(&display->changed);
    while (!display->next && !display->closed)
        g_cond_wait(&display->changed, &display->lock);
    display->state = SENDING;
    return g_steal_pointer(&display->next);
}

static void serve(Display *display, int viewer) {
    guint32 size[2] = {0};
    for (bool heard = true; heard;) {
        g_autoptr(Image) image = take_next(display);
        heard = image && send_image(viewer, display->title, image, size);
    }
    close(viewer);
}

/* Returns whether to call again. */
static bool give_up(Display *display) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&display->lock);
    if (display->state == CALLING && !display->closed)
        say("no viewer answers at %s; rendering on, and trying again every second", display->address);
    display->state = ABSENT;
    g_cond_broadcast(&display->changed);
    const gint64 until = g_get_monotonic_time() + RETRY;
    while (!display->closed && g_cond_wait_until(&display->changed, &display->lock, until))
        continue;
    return !display->closed;
}

static void display_clear(void *data) {
    Display *display = data;
    g_free(display->address);
    g_free(display->title);
    g_free(display->host);
    g_clear_pointer(&display->next, image_free);
    g_mutex_clear(&display->lock);
    g_cond_clear(&display->changed);
}

static void *keep_calling(void *display) {
    do {
        const int viewer = call(display);
        if (viewer >= 0)
            serve(display, viewer);
    } while (give_up(display));
    g_atomic_rc_box_release_full(display, display_clear);
    return NULL;
}

static bool read_address(Display *display, GError **error) {
    const char *address = display->address;
    if (strchr(address, '/'))
        return strlen(address) < sizeof((struct sockaddr_un){0}).sun_path ||
               refuse(error, "--display: the path \"%s\" is too long for a socket", address);
    char *colon = strrchr(address, ':');
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXUINT16, NULL, NULL))
        return refuse(error, "--display: \"%s\" is not an address such as localhost:14158", address);
    const size_t length = (size_t)(colon - address);
    const size_t brackets = length > 1 && *address == '[' && colon[-1] == ']';
    display->host = length ? g_strndup(address + brackets, length - 2 * brackets) : g_strdup("localhost");
    display->port = colon + 1;
    return true;
}

Display *display_open(const char *address, const char *title, GError **error) {
    Display *display = g_atomic_rc_box_new0(Display);
    display->address = g_strdup(address);
    display->title = printable(title);
    g_mutex_init(&display->lock);
    g_cond_init(&display->changed);
    if (!read_address(display, error)) {
        g_atomic_rc_box_release_full(display, display_clear);
        return NULL;
    }
    g_thread_unref(g_thread_new("display", keep_calling, g_atomic_rc_box_acquire(display)));
    return display;
}

static bool has_more_to_send(const Display *display) {
    return display->state == SENDING || (display->next && display->state != ABSENT);
}

void display_close(Display *display) {
    const gint64 now = g_get_monotonic_time();
    g_mutex_lock(&display->lock);
    for (bool in_time = true; in_time && has_more_to_send(display);)
        in_time = g_cond_wait_until(&display->changed, &display->lock,
                                    now + (display->state == CALLING ? LAST_CALL : LAST_IMAGE));
    display->closed = true;
    g_cond_broadcast(&display->changed);
    g_mutex_unlock(&display->lock);
    g_atomic_rc_box_release_full(display, display_clear);
}

bool display_is_waiting(Display *display) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&display->lock);
    return display->state == WAITING && !display->next;
}

void display_show(Display *display, Image *image) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&display->lock);
    g_clear_pointer(&display->next, image_free);
    display->next = image;
    g_cond_broadcast(&display->changed);
}
