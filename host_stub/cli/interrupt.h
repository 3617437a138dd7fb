/* Ctrl-C and SIGTERM: the first asks to stop, and a second ends the process. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <stdbool.h>

void interrupt_catch(void);
bool interrupt_asked(void);

/* Until the next interrupt_catch there is nothing to keep, so the first signal ends the process. */
void interrupt_uncatch(void);

/* Ends the process by the signal that asked. */
void interrupt_obey(void);

/* Between these two the process does not end, so no temporary file is left behind. */
void interrupt_hold(void);
void interrupt_release(void);

#endif
