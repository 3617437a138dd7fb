#include "cli/main.h"

int main(int argc, char **argv) {
    return sheaf_main(argc, argv);
}
