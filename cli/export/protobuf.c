#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "cli/export/protobuf.h"

#define VARINT_MAX 10

enum wire_type {
	WIRE_VARINT = 0,
	WIRE_FIXED64 = 1,
	WIRE_LENGTH = 2,
};

void gp_message_finish(struct gp_message *message) {
	free(message->bytes);
}

static void reserve(struct gp_message *message, size_t more) {
	if (message->length + more > message->capacity) {
		message->capacity = 2 * (message->length + more);
		message->bytes =
			gp_resize(message->bytes, message->capacity, 1);
	}
}

static void put_bytes(
	struct gp_message *message, const void *bytes, size_t length) {
	if (length > 0) {
		reserve(message, length);
		memcpy(message->bytes + message->length, bytes, length);
		message->length += length;
	}
}

static void put_varint(struct gp_message *message, uint64_t number) {
	reserve(message, VARINT_MAX);
	for (; number >= 0x80; number >>= 7) {
		message->bytes[message->length++] = (uint8_t)(number | 0x80);
	}
	message->bytes[message->length++] = (uint8_t)number;
}

void gp_message_put_count(
	struct gp_message *message, unsigned field, uint64_t count) {
	put_varint(message, field << 3 | WIRE_VARINT);
	put_varint(message, count);
}

void gp_message_put_real(
	struct gp_message *message, unsigned field, double real) {
	uint64_t bits;
	memcpy(&bits, &real, sizeof(bits));
	bits = htole64(bits);
	put_varint(message, field << 3 | WIRE_FIXED64);
	put_bytes(message, &bits, sizeof(bits));
}

static void put_delimited(struct gp_message *message, unsigned field,
	const void *bytes, size_t length) {
	put_varint(message, field << 3 | WIRE_LENGTH);
	put_varint(message, length);
	put_bytes(message, bytes, length);
}

void gp_message_put_text(
	struct gp_message *message, unsigned field, const char *text) {
	char *valid = gp_text_to_utf8(text);
	put_delimited(message, field, valid, strlen(valid));
	free(valid);
}

void gp_message_put_message(
	struct gp_message *message, unsigned field, struct gp_message *inner) {
	put_delimited(message, field, inner->bytes, inner->length);
	inner->length = 0;
}
