#ifndef GP_CLI_INFO_DESCRIBE_H
#define GP_CLI_INFO_DESCRIBE_H

#include "cli/common/json.h"

/*
 * All that 'gpuprof info' knows, about the GPU at `node` if that is not NULL.
 * It forks, so call it before this process has loaded a driver.
 */
struct json_object *gp_describe_machine(const char *node);

/* Why it found no GL context; NULL if it found one. */
const char *gp_description_gl_failure(struct json_object *description);

/* Prints it as an outline for people. */
void gp_print_description(FILE *out, struct json_object *description);

#endif
