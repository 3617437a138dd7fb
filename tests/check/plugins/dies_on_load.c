#include <signal.h>

__attribute__((constructor)) static void die(void) {
    (void)raise(SIGSEGV);
}
