/* Shared objects, in the best instruction set that they were built for and the machine runs. */
#ifndef REGISTRY_MODULE_H
#define REGISTRY_MODULE_H

#include "base/message.h"

/* "baseline", "avx2" or "avx512": the CPU's best, or SHEAF_ISA. Fails if that is unknown or beyond the CPU.
 */
const char *module_isa(GError **error);

/* The file that this code was loaded from, links resolved. */
const char *module_self(void);

/* Its folder, which holds plugins/ and host/. */
const char *module_home(void);

/* The sorted names of the files in a folder and in its variants for this machine. */
GPtrArray *module_files(const char *folder, GError **error);

/* The path of the variant that module_load takes. The caller frees it. */
char *module_path(const char *folder, const char *file);

/* Loads folder/ISA/file, or that of a lesser set, or folder/file, for good, and returns the symbol. */
const void *module_load(const char *folder, const char *file, const char *symbol, GError **error);

#endif
