/* The last resort when memory runs out where headroom_holds could not foresee it. */
#ifndef CLI_EXHAUSTION_H
#define CLI_EXHAUSTION_H

/* From now on an allocation that fails ends the command with a message and status 2. Call it before any
 * thread starts. */
void exhaustion_catch(void);

#endif
