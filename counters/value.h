#ifndef GP_COUNTERS_VALUE_H
#define GP_COUNTERS_VALUE_H

#include <math.h>
#include <stdint.h>

enum gp_value_kind {
	GP_VALUE_ABSENT,
	GP_VALUE_COUNT,
	GP_VALUE_REAL,
};

/* One cell. All zero is "not measured", which is never the same as 0. */
struct gp_value {
	enum gp_value_kind kind;
	union {
		_Alignas(8) uint64_t count; /* as in a frame's cell */
		double real;
	};
};

static inline struct gp_value gp_value_count(uint64_t count) {
	return (struct gp_value){.kind = GP_VALUE_COUNT, .count = count};
}

/* Absent unless `real` is finite. */
static inline struct gp_value gp_value_real(double real) {
	return (struct gp_value){
		.kind = isfinite(real) ? GP_VALUE_REAL : GP_VALUE_ABSENT,
		.real = real,
	};
}

/* NaN if the value is absent. */
static inline double gp_value_to_double(struct gp_value value) {
	if (value.kind == GP_VALUE_ABSENT) {
		return NAN;
	}
	return value.kind == GP_VALUE_COUNT ? (double)value.count : value.real;
}

#endif
