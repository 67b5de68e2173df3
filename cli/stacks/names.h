#ifndef GP_CLI_STACKS_NAMES_H
#define GP_CLI_STACKS_NAMES_H

#include <stdbool.h>

/* What the names of functions and libraries tell. */

/* Demangled, with no parameters: "Terrain::draw". Free it. */
char *gp_name_for_people(const char *symbol);

/* A GL or Vulkan library, a driver behind one, or libgpuprof.so. */
bool gp_is_driver_module(const char *module);

/* Whether this code, if a driver called it, is its shader compiler. */
bool gp_is_compiler_code(const char *module, const char *function);

/* glDrawElements, eglSwapBuffers, vkQueueSubmit... */
bool gp_is_api_function(const char *function);

/* For one of our own hooks, the function that it stands for; else `symbol`. */
const char *gp_unhooked_name(const char *module, const char *symbol);

#endif
