#include "amd/radeon_tables.h"
#include "counters/util/array.h"

#define GCN (GP_GFX8 | GP_GFX9)
#define RDNA (GP_GFX10 | GP_GFX10_3)
#define ALL (GCN | RDNA)

#define COUNT GP_TYPE_COUNT
#define REAL GP_TYPE_REAL

/* These fit one monitor on every chip, so that each row has them all. */
#define DEFAULT GP_PRESET_DEFAULT
#define GEOMETRY GP_PRESET_GEOMETRY
#define FRAGMENT GP_PRESET_FRAGMENT
#define SHADER GP_PRESET_SHADER
#define MEMORY GP_PRESET_MEMORY

const struct gp_radeon_counter gp_radeon_counters[] = {
	{"gpu_active_cycles", "cycles", COUNT, SHADER,
		"Clock cycles in which the GPU was busy with the frame"},
	{"gpu_active_percent", "percent", REAL, DEFAULT,
		"Share of the frame's submissions in which the GPU was busy; the gaps between them are not counted"},

	{"waves", "waves", COUNT, DEFAULT | SHADER,
		"Waves of 32 or 64 shader threads started, in all stages"},
	{"valu_instructions", "instructions", COUNT, SHADER,
		"Vector ALU instructions issued, one for a whole wave"},
	{"salu_instructions", "instructions", COUNT, SHADER,
		"Scalar ALU instructions issued"},
	{"valu_instructions_per_wave", "instructions", REAL, SHADER,
		"Vector ALU instructions that the average wave ran"},
	{"valu_busy_percent", "percent", REAL, DEFAULT | SHADER,
		"Load on the vector ALUs while the GPU was busy; high when shader arithmetic is the limit"},
	{"salu_busy_percent", "percent", REAL, SHADER,
		"Load on the scalar ALUs while the GPU was busy"},
	{"texture_busy_percent", "percent", REAL, DEFAULT | SHADER | MEMORY,
		"Load on the busiest texture unit while the GPU was busy, its stalls included; high when fetches are the limit"},

	{"pixel_waves", "waves", COUNT, FRAGMENT,
		"Waves of fragment shader threads started"},
	{"pixel_valu_instructions", "instructions", COUNT, FRAGMENT,
		"Vector ALU instructions issued by fragment shaders"},
	{"pixel_valu_instructions_per_wave", "instructions", REAL, FRAGMENT,
		"Vector ALU instructions that the average fragment shader wave ran"},
	{"pixel_valu_busy_percent", "percent", REAL, FRAGMENT,
		"Load that fragment shaders put on the vector ALUs while the GPU was busy"},
	{"early_z_rejected_percent", "percent", REAL, FRAGMENT,
		"Share of the samples depth-tested before shading that failed, and so were never shaded"},

	{"l0_hit_percent", "percent", REAL, MEMORY,
		"Hit rate of the compute units' own vector caches"},
	{"l1_hit_percent", "percent", REAL, MEMORY,
		"Hit rate of the caches that each shader array shares"},
	{"l2_hit_percent", "percent", REAL, DEFAULT | MEMORY,
		"Hit rate of the L2 cache, which the whole GPU shares"},
	{"l2_requests", "requests", COUNT, MEMORY, "Requests to the L2 cache"},
	{"memory_read_bytes", "bytes", COUNT, MEMORY,
		"Bytes that the L2 cache read from video memory or the Infinity Cache"},
	{"memory_write_bytes", "bytes", COUNT, MEMORY,
		"Bytes that the L2 cache wrote to video memory or the Infinity Cache"},

	{"primitives_in", "primitives", COUNT, DEFAULT | GEOMETRY,
		"Primitives that reached clipping and set-up, after any culling in shaders"},
	{"primitives_out", "primitives", COUNT, GEOMETRY,
		"Primitives that went on to the rasteriser"},
	{"primitives_culled", "primitives", COUNT, GEOMETRY,
		"Primitives dropped as out of view or of no area, and filled triangles that face the culled way"},
	{"primitives_kept_percent", "percent", REAL, GEOMETRY,
		"Primitives that went on to the rasteriser, for every 100 that reached clipping"},
	{""},
};

/*
 * The selectors and formulas follow AMD's GPUPerfAPI 3.15, whose event names
 * the terms in capitals shorten. Mesa's RADV has the same for RDNA, except in
 * the bytes written on GFX10.3, where it counts a 64-byte write as 96.
 */
const struct gp_radeon_term gp_radeon_terms[] = {
	{"CYCLES", GP_GFX8, "GRBM.0"},
	{"CYCLES", GP_GFX9 | RDNA, "CPF.0"},
	{"BUSY", GP_GFX8, "GRBM.2"},
	{"BUSY", GP_GFX9, "CPF.23"},
	{"BUSY", RDNA, "CPF.24"},
	{"gpu_active_cycles", ALL, "BUSY"},
	{"gpu_active_percent", ALL, "100*BUSY/CYCLES"},

	/* Vector instructions that a compute unit can issue in a cycle. */
	{"valu_width", GCN, "1"},
	{"valu_width", RDNA, "2"},

	{"INSTS_VALU", GCN, "SQ.26"},
	{"INSTS_VALU", RDNA, "SQ.64"},
	{"INSTS_SALU", GCN, "SQ.30"},
	{"INSTS_SALU", RDNA, "SQ.60"},
	{"VALU_CYCLES", GP_GFX8, "SQ.81"},
	{"VALU_CYCLES", GP_GFX9, "SQ.71"},
	{"VALU_CYCLES", RDNA, "SQ.117"},
	{"SALU_CYCLES", GP_GFX8, "SQ.86"},
	{"SALU_CYCLES", GP_GFX9, "SQ.84"},
	{"SALU_CYCLES", RDNA, "INSTS_SALU"},
	{"valu_capacity", ALL, "valu_width*compute_units*BUSY"},
	{"waves", ALL, "SQ.4"},
	{"valu_instructions", ALL, "INSTS_VALU"},
	{"salu_instructions", ALL, "INSTS_SALU"},
	{"valu_instructions_per_wave", ALL, "valu_instructions/waves"},
	{"valu_busy_percent", ALL, "100*VALU_CYCLES/valu_capacity"},
	{"salu_busy_percent", ALL, "100*SALU_CYCLES/compute_units/BUSY"},
	/* Mesa adds up one unit of each engine, however many arrays it has. */
	{"texture_busy_percent", ALL, "100*^TA.15/shader_engines/BUSY"},

	{"PS_INSTS_VALU", GCN, "SQ_PS.26"},
	{"PS_INSTS_VALU", RDNA, "SQ_PS.64"},
	/* AMD publishes none for GFX10.3. */
	{"PS_VALU_CYCLES", GP_GFX8, "SQ_PS.81"},
	{"PS_VALU_CYCLES", GP_GFX9, "SQ_PS.71"},
	{"PS_VALU_CYCLES", GP_GFX10, "SQ_PS.117"},
	{"pixel_waves", ALL, "SQ_PS.4"},
	{"pixel_valu_instructions", ALL, "PS_INSTS_VALU"},
	{"pixel_valu_instructions_per_wave", ALL,
		"pixel_valu_instructions/pixel_waves"},
	{"pixel_valu_busy_percent", ALL, "100*PS_VALU_CYCLES/valu_capacity"},
	/* Only a ratio holds: Mesa does not read every depth block. */
	{"PREZ_PASSING_Z", ALL, "DB.177"},
	{"PREZ_FAILING_Z", ALL, "DB.178"},
	{"early_z_rejected_percent", ALL,
		"100*PREZ_FAILING_Z/(PREZ_PASSING_Z+PREZ_FAILING_Z)"},

	{"TCP_REQ", RDNA, "TCP.9"},
	{"TCP_REQ_MISS", RDNA, "TCP.18"},
	{"GL1C_REQ", RDNA, "GL1C.14"},
	{"GL1C_REQ_MISS", RDNA, "GL1C.18"},
	{"l0_hit_percent", RDNA, "100*(1-TCP_REQ_MISS/TCP_REQ)"},
	{"l1_hit_percent", RDNA, "100*(1-GL1C_REQ_MISS/GL1C_REQ)"},

	{"L2_HIT", GP_GFX8, "TCC.18"},
	{"L2_HIT", GP_GFX9, "TCC.20"},
	{"L2_REQ", RDNA, "GL2C.3"},
	{"L2_MISS", GP_GFX8, "TCC.19"},
	{"L2_MISS", GP_GFX9, "TCC.22"},
	{"L2_MISS", GP_GFX10, "GL2C.35"},
	{"L2_MISS", GP_GFX10_3, "GL2C.43"},
	{"l2_requests", GCN, "L2_HIT+L2_MISS"},
	{"l2_requests", RDNA, "L2_REQ", .needs_every_slice = true},
	{"l2_hit_percent", GCN, "100*L2_HIT/l2_requests"},
	{"l2_hit_percent", RDNA, "100*(1-L2_MISS/L2_REQ)"},

	/* On GFX8, colour and depth traffic does not pass the L2 cache. */
	{"RDREQ", GP_GFX9, "TCC.41"},
	{"RDREQ_32B", GP_GFX9, "TCC.42"},
	{"RDREQ_32B", GP_GFX10, "GL2C.89"},
	{"RDREQ_64B", GP_GFX10, "GL2C.90"},
	{"RDREQ_96B", GP_GFX10, "GL2C.91"},
	{"RDREQ_128B", GP_GFX10, "GL2C.92"},
	{"RDREQ_32B", GP_GFX10_3, "GL2C.99"},
	{"RDREQ_64B", GP_GFX10_3, "GL2C.100"},
	{"RDREQ_96B", GP_GFX10_3, "GL2C.101"},
	{"RDREQ_128B", GP_GFX10_3, "GL2C.102"},
	{"memory_read_bytes", GP_GFX9, "64*RDREQ-32*RDREQ_32B"},
	{"memory_read_bytes", RDNA,
		"32*RDREQ_32B+64*RDREQ_64B+96*RDREQ_96B+128*RDREQ_128B",
		.needs_every_slice = true},

	{"WRREQ", GP_GFX9, "TCC.29"},
	{"WRREQ", GP_GFX10, "GL2C.75"},
	{"WRREQ", GP_GFX10_3, "GL2C.83"},
	{"WRREQ_64B", GP_GFX9, "TCC.30"},
	{"WRREQ_64B", GP_GFX10, "GL2C.76"},
	{"WRREQ_64B", GP_GFX10_3, "GL2C.85"},
	{"memory_write_bytes", GP_GFX9, "32*(WRREQ+WRREQ_64B)"},
	{"memory_write_bytes", RDNA, "32*(WRREQ+WRREQ_64B)",
		.needs_every_slice = true},

	{"CLPR_CULL", GCN, "PA_SU.14"},
	{"ZERO_AREA_CULL", GCN, "PA_SU.54"},
	{"BACK_FACE_CULL", GCN, "PA_SU.55"},
	{"FRONT_FACE_CULL", GCN, "PA_SU.56"},
	{"INPUT_PRIM", ALL, "PA_SU.8"},
	{"OUTPUT_PRIM", ALL, "PA_SU.61"},
	/* GFX10 has a unit for each shader array, and Mesa reads one of two. */
	{"primitives_in", GCN | GP_GFX10_3, "INPUT_PRIM"},
	{"primitives_out", GCN | GP_GFX10_3, "OUTPUT_PRIM"},
	/* On RDNA the driver culls in shaders too, which no counter sees. */
	{"primitives_culled", GCN,
		"CLPR_CULL+ZERO_AREA_CULL+BACK_FACE_CULL+FRONT_FACE_CULL"},
	{"primitives_kept_percent", ALL, "100*OUTPUT_PRIM/INPUT_PRIM"},
	{""},
};

/* Instructions of one kind, and the cycles of an ALU, by GPUPerfAPI's names. */
static const struct {
	unsigned generations, rate;
	uint8_t selectors[12];
} issue_events[] = {
	{GCN, 1, {26, 27, 28, 30, 31, 32, 33, 34, 35}},
	{GP_GFX8, 1, {81, 86}},
	{GP_GFX9, 1, {71, 84}},
	{RDNA, 2, {55, 57, 59, 60, 61, 64, 69, 70, 117}},
};

unsigned gp_radeon_sq_rate(unsigned generation, size_t selector) {
	for (size_t i = 0; i < GP_LENGTH(issue_events); i++) {
		const uint8_t *known = issue_events[i].selectors;
		for (; *known != 0; known++) {
			if (*known == selector &&
				(issue_events[i].generations & generation)) {
				return issue_events[i].rate;
			}
		}
	}
	/* Any other may count each of 64 lanes, or of up to 40 waves. */
	return 64;
}
