#include "registry/module.h"

#include <dlfcn.h>
#include <fenv.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

/* Each set includes those before it. */
static const char *const isas[] = {"baseline", "avx2", "avx512", NULL};

static int best_level(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
        return 0;
    bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512cd");
    return wide ? 2 : 1;
#else
    return 0;
#endif
}

/* An index into `isas`, or -1. */
static int chosen_level(GError **error) {
    const char *wanted = g_getenv("SHEAF_ISA");
    int best = best_level();
    if (!wanted || !*wanted)
        return best;
    for (int level = 0; isas[level]; level++) {
        if (g_ascii_strcasecmp(wanted, isas[level]) != 0)
            continue;
        if (level <= best)
            return level;
        refuse(error, "SHEAF_ISA: this CPU does not run %s; its best is %s", isas[level], isas[best]);
        return -1;
    }
    g_autofree char *hint = suggestion(wanted, isas);
    refuse(error, "SHEAF_ISA: unknown instruction set \"%s\"%s", wanted, hint);
    return -1;
}

const char *module_isa(GError **error) {
    int level = chosen_level(error);
    return level < 0 ? NULL : isas[level];
}

static void *find_self(void *unused) {
    (void)unused;
    Dl_info symbol;
    struct link_map *object = NULL;
    dladdr1(isas, &symbol, (void **)&object, RTLD_DL_LINKMAP);
    /* The program itself has no name here, and argv[0] may be anything. */
    char *path = realpath(*object->l_name ? object->l_name : "/proc/self/exe", NULL);
    return path ? path : g_strdup(symbol.dli_fname);
}

const char *module_self(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_self, NULL);
}

static void *find_home(void *unused) {
    (void)unused;
    return g_path_get_dirname(module_self());
}

const char *module_home(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_home, NULL);
}

static char *variant_path(const char *folder, int level, const char *file) {
    return g_build_filename(folder, level > 0 ? isas[level] : "", file, NULL);
}

char *module_path(const char *folder, const char *file) {
    for (int level = chosen_level(NULL); level > 0; level--) {
        g_autofree char *path = variant_path(folder, level, file);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return variant_path(folder, 0, file);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool add_files(GPtrArray *files, const char *folder, GError **error) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR) &&
            !g_ptr_array_find_with_equal_func(files, name, g_str_equal, NULL))
            g_ptr_array_add(files, g_strdup(name));
    }
    return listing != NULL;
}

GPtrArray *module_files(const char *folder, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    if (!add_files(files, folder, error))
        return NULL;
    for (int level = chosen_level(NULL); level > 0; level--) {
        g_autofree char *variants = variant_path(folder, level, NULL);
        add_files(files, variants, NULL);
    }
    g_ptr_array_sort(files, compare_names);
    return g_steal_pointer(&files);
}

static bool fits(size_t offset, size_t length, size_t size) {
    return offset <= size && length <= size - offset;
}

static bool is_whole(const char *bytes, size_t size) {
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    if (size < sizeof header)
        return false;
    memcpy(&header, bytes, sizeof header);
    if (header.e_phentsize != sizeof segment)
        return true; /* for another machine, which dlopen says better */
    if (!fits(header.e_phoff, header.e_phnum * sizeof segment, size) ||
        !fits(header.e_shoff, (size_t)header.e_shnum * header.e_shentsize, size))
        return false;
    for (size_t i = 0; i < header.e_phnum; i++) {
        memcpy(&segment, bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        if (!fits(segment.p_offset, segment.p_filesz, size))
            return false;
    }
    return true;
}

/* dlopen waits for ever on a pipe, and dies of SIGBUS on a file that ends early. */
static bool check_object(const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return refuse(error, "%s: missing, or not a regular file", path);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (!file)
        return false;
    const char *bytes = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return refuse(error, "%s: not a shared object", path);
    return is_whole(bytes, size) || refuse(error, "%s: the file is cut short", path);
}

const void *module_load(const char *folder, const char *file, const char *symbol, GError **error) {
    g_autofree char *path = module_path(folder, file);
    if (!module_isa(error) || !check_object(path, error))
        return NULL;
    /* Code linked with -ffast-math changes the floating-point mode as it loads. */
    fenv_t mode;
    (void)fegetenv(&mode);
    void *object = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    (void)fesetenv(&mode);
    if (!object) {
        const char *cause = dlerror();
        if (g_str_has_prefix(cause, path))
            refuse(error, "%s", cause);
        else
            refuse(error, "%s: %s", path, cause);
        return NULL;
    }
    const void *found = dlsym(object, symbol);
    if (!found)
        refuse(error, "%s: does not export the symbol %s", path, symbol);
    return found;
}
