#ifndef GP_CLI_EXPORT_PROTOBUF_H
#define GP_CLI_EXPORT_PROTOBUF_H

#include <stddef.h>
#include <stdint.h>

/* An encoded Protocol Buffers message. All zero is an empty one. */
struct gp_message {
	uint8_t *bytes;
	size_t length, capacity;
};

void gp_message_finish(struct gp_message *message);

void gp_message_put_count(
	struct gp_message *message, unsigned field, uint64_t count);
void gp_message_put_real(
	struct gp_message *message, unsigned field, double real);
void gp_message_put_text(
	struct gp_message *message, unsigned field, const char *text);

/* Leaves `inner` empty, to be used again. */
void gp_message_put_message(
	struct gp_message *message, unsigned field, struct gp_message *inner);

#endif
