/* The memories of walkers (sheaf/memory.h), which outlive renders, and their file. */
#ifndef RENDER_RECOLLECTION_H
#define RENDER_RECOLLECTION_H

#include <sheaf/memory.h>

#include "base/message.h"

typedef struct Recollection Recollection;

Recollection *recollection_new(void);
Recollection *recollection_ref(Recollection *recollection);
void recollection_unref(Recollection *recollection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recollection, recollection_unref)

Recollection *recollection_read(const char *file, GError **error);
GBytes *recollection_encode(const Recollection *recollection);

/* The keeper's memory, fitted to the scene of its instance `self`; it lasts as the recollection does. One
 * that was learnt in another namespace is emptied, unless it has just come from a file: that is refused. */
sheaf_memory *recollection_open(Recollection *recollection, const sheaf_keeper *keeper, const void *self,
                                GError **error);

#endif
