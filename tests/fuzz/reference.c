#include "corpus/corpus.h"
#include "fuzz/fuzz.h"

bool read_reference(G_GNUC_UNUSED const Target *target, G_GNUC_UNUSED const Registry *registry,
                    G_GNUC_UNUSED GString *input, GError **error) {
    Reference table;
    const sheaf_verdict verdict =
        reference_read(&(sheaf_trial){.scene_file = "input.json"}, ".reference", &table);
    return verdict.outcome == SHEAF_PASS || refuse(error, "%s", verdict.cause);
}
