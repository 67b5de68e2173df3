#ifndef GP_CLI_DOCTOR_PRIVACY_H
#define GP_CLI_DOCTOR_PRIVACY_H

#include "cli/common/json.h"

/* In every string, shortens each path outside the system's folders. */
void gp_hide_private_paths(struct json_object *root);

#endif
