#ifndef GP_CLI_INFO_SECTIONS_H
#define GP_CLI_INFO_SECTIONS_H

#include "cli/info/members.h"
#include "counters/source.h"

/*
 * Each of these adds its members to the description's root. `node` is the GPU
 * that the user chose, or NULL.
 */
void gp_describe_system(struct json_object *root, const char *node);
void gp_describe_gl(struct json_object *root, const char *node);
void gp_describe_without_gl(struct json_object *root, const char *node);
void gp_describe_routes(struct json_object *root, const char *node);
void gp_describe_drm(struct json_object *root, const char *node);
void gp_describe_opencl(struct json_object *root, const char *node);

/* Part of the GL section, whose context tells which GPU is meant. */
void gp_describe_mali(struct json_object *root, const struct gp_host *host);

#endif
