#include <malloc.h>

#include "cli/main.h"

int main(int argc, char **argv) {
    mallopt(M_MXFAST, 0); /* sweeping the fast bins would take a fifth of the time that a large tree does */
    return sheaf_main(argc, argv);
}
