/* NanoVDB files. Each segment has a header, then a record and a name for each of its grids, then the grids.
 */
#include <zlib.h>

#include "base/headroom.h"
#include "formats/contents.h"
#include "formats/voxels/bricks.h"

enum { PLAIN, ZIP, BLOSC };
enum { MOST_SHRINKING = 1100 }; /* that deflate can reach */

typedef struct {
    char magic[8];
    uint32_t version;
    uint16_t grids, codec;
} Header;

typedef struct {
    uint64_t size, stored; /* of the grid, unpacked and in the file */
    uint8_t statistics[120];
    uint32_t name_size;
    uint8_t counts[36];
} Record;

typedef struct {
    const char *next;
    size_t left;
} Cursor;

typedef struct {
    const char *name;
    GPtrArray *others; /* names */
    Cursor data;       /* `next` is NULL until it is found */
    uint64_t size;
    unsigned codec;
} Wanted;

/* Returns where the bytes begin, or NULL. */
static const char *take(Cursor *cursor, uint64_t size, void *copy, GError **error) {
    const char *first = cursor->next;
    if (size > cursor->left) {
        refuse(error, "the NanoVDB file is truncated");
        return NULL;
    }
    if (copy)
        memcpy(copy, first, size);
    *cursor = (Cursor){first + size, cursor->left - size};
    return first;
}

static bool read_header(Cursor *cursor, Header *header, GError **error) {
    if (cursor->left >= 4 && memcmp(cursor->next, " BDV", 4) == 0)
        return refuse(error, "this is OpenVDB, not NanoVDB: nanovdb_convert makes one from the other");
    if (memcmp(cursor->next, "NanoVDB", MIN(cursor->left, 7)) != 0)
        return refuse(error, "not a NanoVDB file");
    if (!take(cursor, sizeof *header, header, error) || !nanovdb_check_version(header->version, error))
        return false;
    return header->magic[7] == '0' || header->magic[7] == '2' ||
           refuse(error, "a bare NanoVDB grid or an unknown version, not a NanoVDB file with its header");
}

static bool read_segment(Cursor *cursor, Wanted *wanted, GError **error) {
    Header header = {0};
    if (!read_header(cursor, &header, error))
        return false;
    uint64_t total = 0;
    uint64_t offset = UINT64_MAX;
    for (unsigned grid = 0; grid < header.grids; grid++) {
        Record record;
        const char *text =
            take(cursor, sizeof record, &record, error) ? take(cursor, record.name_size, NULL, error) : NULL;
        if (!text)
            return false;
        g_autofree char *name = g_strndup(text, MIN(record.name_size, 256));
        if (!wanted->data.next && offset == UINT64_MAX && g_str_equal(name, wanted->name)) {
            offset = total;
            *wanted =
                (Wanted){wanted->name, wanted->others, {NULL, record.stored}, record.size, header.codec};
        } else if (wanted->others->len < 16) {
            g_ptr_array_add(wanted->others, g_utf8_make_valid(name, -1));
        }
        total += MIN(record.stored, cursor->left + 1);
    }
    const char *grids = take(cursor, total, NULL, error);
    if (grids && offset != UINT64_MAX)
        wanted->data.next = grids + offset;
    return grids;
}

static bool unpack(Wanted *wanted, Bricks *bricks, GError **error) {
    if (wanted->codec == PLAIN)
        return nanovdb_decode((const uint8_t *)wanted->data.next, wanted->data.left, bricks, error);
    if (wanted->codec != ZIP)
        return refuse(error, "%s compression is not supported: save it with ZIP or none",
                      wanted->codec == BLOSC ? "Blosc" : "its unknown");
    if (wanted->size >> 32U)
        return refuse(error, "it is larger than the limit of 4 GiB");
    uint64_t packed = 0;
    const char *stream =
        take(&wanted->data, sizeof packed, &packed, error) ? take(&wanted->data, packed, NULL, error) : NULL;
    if (!stream)
        return false;
    uLongf size = MIN(wanted->size, packed * MOST_SHRINKING);
    if (!headroom_holds((double)size, "unpacking it", error))
        return false;
    g_autofree uint8_t *bytes = g_malloc(size + 1);
    if (uncompress(bytes, &size, (const Bytef *)stream, packed) != Z_OK || size != wanted->size)
        return refuse(error, "its ZIP data is damaged");
    return nanovdb_decode(bytes, size, bricks, error);
}

static bool read_grid(Cursor cursor, const char *name, bool optional, Bricks *bricks, GError **error) {
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    Wanted wanted = {name, others};
    do {
        if (!read_segment(&cursor, &wanted, error))
            return false;
    } while (cursor.left);
    if (!wanted.data.next) {
        g_ptr_array_add(others, NULL);
        g_autofree char *names = g_strjoinv("\", \"", (char **)others->pdata);
        bricks->to_space = AFFINE_IDENTITY;
        return optional ? bricks_open(bricks, (int64_t[]){1, 1, 1}, 1, error)
                        : refuse(error, "it has no grid \"%s\", only \"%s\"", name, names);
    }
    bool read = unpack(&wanted, bricks, error);
    g_prefix_error(error, "grid \"%s\": ", name);
    return read;
}

bool nanovdb_read(const char *file, const char *name, bool optional, Bricks *bricks, GError **error) {
    g_autoptr(GString) contents = contents_read(file, error);
    if (!contents)
        return false;
    bool read = read_grid((Cursor){contents->str, contents->len}, name, optional, bricks, error);
    g_prefix_error(error, "%s: ", file);
    return read;
}
