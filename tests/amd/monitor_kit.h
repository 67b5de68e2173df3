#ifndef TESTS_AMD_MONITOR_KIT_H
#define TESTS_AMD_MONITOR_KIT_H

#include <epoxy/gl.h>

/* For games that use monitors. Selects "GROUP.INDEX", or ends the game. */
void monitor_select(GLuint monitor, const char *counter);

bool monitor_is_ready(GLuint monitor);

#endif
