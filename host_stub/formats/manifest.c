#include "formats/manifest.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "base/path.h"
#include "formats/sha256.h"

enum { COARSEST_CLOCK = 2, CHUNK = 1 << 16 }; /* seconds, on FAT; bytes */

static _Thread_local Manifest *followed;

static void listed_clear(void *data) {
    Listed *listed = data;
    g_free(listed->path);
    g_free(listed->sha256);
    g_free(listed->stamp);
}

static void listed_release(void *listed) {
    g_rc_box_release_full(listed, listed_clear);
}

static int compare_paths(const void *a, const void *b, void *unused) {
    (void)unused;
    return g_strcmp0(a, b);
}

Manifest *manifest_new(void) {
    return g_tree_new_full(compare_paths, NULL, NULL, listed_release);
}

Manifest *manifest_follow(Manifest *manifest) {
    Manifest *before = followed;
    followed = manifest;
    return before;
}

char *file_sha256(const char *file, GError **error) {
    bool regular = g_file_test(file, G_FILE_TEST_IS_REGULAR); /* a pipe would block */
    FILE *stream = regular ? fopen(file, "rbe") : NULL;
    if (!stream) {
        refuse(error, "%s: %s", file, regular ? g_strerror(errno) : "missing, or not a regular file");
        return NULL;
    }
    Sha256 sum = sha256_start();
    guchar chunk[CHUNK];
    for (size_t count = 0; (count = fread(chunk, 1, CHUNK, stream)) > 0;)
        sha256_add(&sum, chunk, count);
    bool read = !ferror(stream) || refuse(error, "%s: %s", file, g_strerror(errno));
    (void)fclose(stream);
    g_autofree char *digest = sha256_finish(&sum);
    return read ? g_steal_pointer(&digest) : NULL;
}

static char *stamp_of(const char *file) {
    struct stat status;
    if (stat(file, &status) != 0 || labs(time(NULL) - status.st_ctime) <= COARSEST_CLOCK)
        return NULL;
    return g_strdup_printf("%ju %ju %jd %jd.%ld", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                           (intmax_t)status.st_size, (intmax_t)status.st_ctime, status.st_ctim.tv_nsec);
}

/* Most renders never ask for a hash, so it is put off wherever a stamp can vouch for the file. */
void manifest_note(const char *file) {
    g_autofree char *path = followed ? g_canonicalize_filename(file, NULL) : NULL;
    if (!path || g_tree_lookup(followed, path))
        return;
    Listed listed = {.stamp = stamp_of(path)};
    listed.sha256 = listed.stamp ? NULL : file_sha256(path, NULL);
    listed.path = g_steal_pointer(&path);
    g_tree_insert(followed, listed.path, g_rc_box_dup(sizeof listed, &listed));
}

void manifest_note_all(Manifest *other) {
    for (GTreeNode *node = g_tree_node_first(other); followed && node; node = g_tree_node_next(node))
        if (!g_tree_lookup(followed, g_tree_node_key(node)))
            g_tree_insert(followed, g_tree_node_key(node), g_rc_box_acquire(g_tree_node_value(node)));
}

bool manifest_lists(Manifest *manifest, const char *file) {
    GTreeNode *node = g_file_test(file, G_FILE_TEST_EXISTS) ? g_tree_node_first(manifest) : NULL;
    while (node && !same_file(file, g_tree_node_key(node)))
        node = g_tree_node_next(node);
    return node;
}

static bool is_unchanged(Listed *listed, bool wants_hash) {
    g_autofree char *stamp = stamp_of(listed->path);
    bool vouched = stamp && g_strcmp0(stamp, listed->stamp) == 0;
    if (vouched && (listed->sha256 || !wants_hash))
        return true;
    g_autofree char *sha256 = file_sha256(listed->path, NULL);
    if (!sha256 || !(vouched || g_strcmp0(sha256, listed->sha256) == 0))
        return false;
    g_free(listed->stamp);
    g_free(listed->sha256);
    listed->stamp = g_steal_pointer(&stamp);
    listed->sha256 = g_steal_pointer(&sha256);
    return true;
}

bool manifest_holds(Manifest *manifest) {
    for (GTreeNode *node = g_tree_node_first(manifest); node; node = g_tree_node_next(node))
        if (!is_unchanged(g_tree_node_value(node), false))
            return false;
    return true;
}

bool manifest_seal(Manifest *manifest, GError **error) {
    for (GTreeNode *node = g_tree_node_first(manifest); node; node = g_tree_node_next(node))
        if (!is_unchanged(g_tree_node_value(node), true))
            return refuse(error, "%s has changed since it was read", (const char *)g_tree_node_key(node));
    return true;
}
