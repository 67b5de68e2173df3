#ifndef GP_MALI_READER_H
#define GP_MALI_READER_H

#include "counters/util/fd.h"
#include "mali/sample.h"

/* A GPU's counters, switched on. Any call may sleep in the kernel. */
struct gp_mali_reader {
	const struct gp_mali_interface *interface; /* NULL while stopped */
	struct gp_mali_device device;
	struct gp_fd node;
	struct gp_fd ring; /* where kbase announces samples */
	void *memory; /* mapped; what it holds is the interface's business */
	size_t memory_size;
	size_t item_size; /* of a vinstr buffer, or of kinstr's metadata */
	uint16_t block_values[GP_MALI_BLOCK_COUNT]; /* kinstr's */
	bool was_reset; /* panfrost's, from a request to its take */
};

enum gp_mali_outcome {
	GP_MALI_DUMPED,
	GP_MALI_RESET, /* the values are incomplete, but counting goes on */
	GP_MALI_FAILED,
	GP_MALI_SILENT, /* stop the reader, as the sample may yet come */
	GP_MALI_CLOSED, /* by the game */
};

/* One of the kernel's counter interfaces. drivers/ has a file for each. */
struct gp_mali_interface {
	const char *name;
	/* `node` is open. Enables at least what `sample` wants. */
	bool (*start)(struct gp_mali_reader *reader,
		const struct gp_mali_sample *sample, struct gp_status *why);
	/* Has the GPU dump its counters. False with errno. */
	bool (*request)(struct gp_mali_reader *reader);
	/* Adds up the oldest dump, and hands its buffer back. */
	enum gp_mali_outcome (*take)(
		struct gp_mali_reader *reader, struct gp_mali_sample *sample);
	/* Optional. */
	void (*stop)(struct gp_mali_reader *reader);
};

bool gp_mali_reader_start(struct gp_mali_reader *reader,
	const struct gp_mali_device *device,
	const struct gp_mali_sample *sample, struct gp_status *why);

/* Accepts one that is stopped. */
void gp_mali_reader_stop(struct gp_mali_reader *reader);

enum gp_mali_outcome gp_mali_reader_dump(
	struct gp_mali_reader *reader, struct gp_mali_sample *sample);

/* For `start`: maps the ring, or plain memory if there is none. */
bool gp_mali_reader_map(struct gp_mali_reader *reader, size_t size);

/* For `start`: says what errno means, and returns false. */
bool gp_mali_reader_refused(struct gp_status *why);

#endif
