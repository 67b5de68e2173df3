/* The chips, and what the kernel tells of them. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/amd/rig/device.h"

#define HEAP_SIZE (4ULL << 30)

/* In the order of struct chip's members. */
static const struct chip chips[] = {
	{"polaris10", 0x67df, 130, 0x51, 8, 0, 4, 1, 9, 8, 8, 25000, 1360, 2000,
		5, 256, 0x22011003, false},
	{"vega10", 0x687f, 141, 0x01, 9, 0, 4, 1, 16, 16, 16, 27000, 1630, 945,
		6, 2048, 0x2a114042, false},
	{"raven", 0x15dd, 142, 0x01, 9, 0, 1, 1, 11, 2, 4, 25000, 1400, 1200, 8,
		128, 0x24000042, true},
	{"navi10", 0x731f, 143, 0x03, 10, 1, 2, 2, 10, 16, 16, 100000, 2100,
		875, 9, 256, 0x00100044, false},
	{"navi21", 0x73bf, 143, 0x29, 10, 3, 4, 2, 10, 16, 16, 100000, 2475,
		1000, 9, 256, 0x00000444, false},
	{"rx6800", 0x73bf, 143, 0x29, 10, 3, 4, 2, 10, 16, 16, 100000, 2105,
		1000, 9, 256, 0x00000444, false, .fused_se = 1},
	{"vangogh", 0x163f, 144, 0x01, 10, 3, 1, 1, 8, 2, 4, 100000, 1600, 687,
		10, 128, 0x00000142, true},
	{"navi31", 0x744c, 145, 0x01, 11, 0, 6, 2, 8, 24, 24, 100000, 2371,
		1249, 9, 384, 0x00000545, false},
};

const struct chip *rig_chip(void) {
	static const struct chip *chip;
	const char *name;

	if (chip) {
		return chip;
	}
	name = getenv("AMDRIG_CHIP") ?: "navi21";
	for (size_t i = 0; i < GP_LENGTH(chips); i++) {
		if (!strcmp(name, chips[i].name)) {
			return chip = &chips[i];
		}
	}
	fprintf(stderr, "amdrig: unknown chip '%s'\n", name);
	_exit(2);
}

/* What follows the end of the device's description in libdrm 2.4.114. */
struct device_caches {
	uint64_t min_engine_clock, min_memory_clock;
	uint32_t l0_kib, sqc_per_wgp, sqc_data_kib, sqc_instruction_kib;
	uint32_t l1_kib, l2_kib;
	uint64_t infinity_cache_bytes;
};

#define CACHES_OFFSET \
	(offsetof(struct drm_amdgpu_info_device, tcc_disabled_mask) + \
		sizeof(uint64_t))

/* The kernel tells of them from GFX11 on. These are navi31's. */
static const struct device_caches gfx11_caches = {
	.l0_kib = 32,
	.sqc_per_wgp = 1,
	.sqc_data_kib = 16,
	.sqc_instruction_kib = 32,
	.l1_kib = 256,
	.l2_kib = 6144,
	.infinity_cache_bytes = 96 << 20,
};

static void device_info(struct drm_amdgpu_info_device *d) {
	const struct chip *c = rig_chip();

	*d = (struct drm_amdgpu_info_device){
		.device_id = c->pci_id,
		.external_rev = c->rev,
		.family = c->family,
		.num_shader_engines = c->se,
		.num_shader_arrays_per_engine = c->sa_per_se,
		.num_cu_per_sh = c->cu_per_sa,
		.cu_active_number =
			(c->se - c->fused_se) * c->sa_per_se * c->cu_per_sa,
		.num_rb_pipes = c->rb,
		.enabled_rb_pipes_mask = (1u << c->rb) - 1,
		.num_tcc_blocks = c->l2_slices,
		.gpu_counter_freq = c->timer_khz,
		.max_engine_clock = c->sclk_mhz * 1000,
		.max_memory_clock = c->mclk_mhz * 1000,
		.vram_type = c->vram_type,
		.vram_bit_width = c->vram_bits,
		.ids_flags = c->apu ? AMDGPU_IDS_FLAGS_FUSION : 0,
		.num_hw_gfx_contexts = 8,
		.wave_front_size = 64,
		.gart_page_size = 4096,
		.pte_fragment_size = 2 << 20,
		.virtual_address_alignment = 4096,
		.virtual_address_offset = 2 << 20,
		.virtual_address_max = 1ull << (c->gfx_major >= 9 ? 47 : 40),
		.high_va_offset = c->gfx_major >= 9 ? 0xffff800000000000 : 0,
		.high_va_max = c->gfx_major >= 9 ? 0xffffffffffe00000 : 0,
	};
	for (uint32_t se = 0; se < c->se - c->fused_se; se++) {
		for (uint32_t sa = 0; sa < c->sa_per_se; sa++) {
			d->cu_bitmap[se % 4][se / 4 * 2 + sa] =
				(1u << c->cu_per_sa) - 1;
		}
	}
}

static uint32_t read_register(uint32_t reg) {
	/* GB_TILE_MODE0..31 and GB_MACROTILE_MODE0..15 of Polaris 10 */
	static const uint32_t tiling[] = {
		0x0800310,
		0x0800b10,
		0x0801310,
		0x0801b10,
		0x0802b10,
		0x0802b08,
		0x0802b14,
		0x0802954,
		0x0000304,
		0x2000308,
		0x2000310,
		0x6000314,
		0x6000154,
		0x2400308,
		0x2400310,
		0x2400330,
		0x6400314,
		0x6400154,
		0x040030c,
		0x100030c,
		0x100031c,
		0x1000334,
		0x1000324,
		0x1000164,
		0x040031c,
		0x1000320,
		0x1000338,
		0x2c00308,
		0x2c00310,
		0x6c00314,
		0x6c00154,
		0,
		0xe8,
		0xe8,
		0xe8,
		0xe8,
		0xd4,
		0xc0,
		0xc0,
		0,
		0xec,
		0xe8,
		0xd4,
		0xd0,
		0x80,
		0x40,
		0x40,
		0,
	};

	if (reg - 0x2644 < GP_LENGTH(tiling)) {
		return tiling[reg - 0x2644];
	}
	if (reg == 0x263e) { /* GB_ADDR_CONFIG */
		return rig_chip()->addr_config;
	}
	return reg == 0x9d8 ? 0x60a2 : 0; /* MC_ARB_RAMCFG */
}

static uint32_t read_sensor(uint32_t type) {
	switch (type) {
	case AMDGPU_INFO_SENSOR_GFX_SCLK:
		return rig_chip()->sclk_mhz;
	case AMDGPU_INFO_SENSOR_GFX_MCLK:
		return rig_chip()->mclk_mhz;
	case AMDGPU_INFO_SENSOR_GPU_TEMP:
		return 55000;
	case AMDGPU_INFO_SENSOR_GPU_LOAD:
		return 42;
	case AMDGPU_INFO_SENSOR_GPU_AVG_POWER:
		return 35;
	case AMDGPU_INFO_SENSOR_VDDGFX:
		return 900;
	default:
		return 0;
	}
}

int query_info(struct drm_amdgpu_info *q) {
	const struct drm_amdgpu_heap_info heap = {
		HEAP_SIZE, HEAP_SIZE, buffers_size(), HEAP_SIZE / 2};
	union {
		uint32_t u32[128];
		uint64_t u64;
		struct drm_amdgpu_info_device device;
		struct drm_amdgpu_info_hw_ip ip;
		struct drm_amdgpu_info_firmware firmware;
		struct drm_amdgpu_info_vram_gtt sizes;
		struct drm_amdgpu_memory_info memory;
	} r;

	memset(&r, 0, sizeof(r));
	switch (q->query) {
	case AMDGPU_INFO_ACCEL_WORKING:
		r.u32[0] = 1;
		break;
	case AMDGPU_INFO_DEV_INFO:
		device_info(&r.device);
		if (rig_chip()->gfx_major >= 11) {
			memcpy((char *)&r + CACHES_OFFSET, &gfx11_caches,
				sizeof(gfx11_caches));
		}
		break;
	case AMDGPU_INFO_HW_IP_COUNT:
		r.u32[0] = q->query_hw_ip.type <= AMDGPU_HW_IP_COMPUTE;
		break;
	case AMDGPU_INFO_HW_IP_INFO:
		if (q->query_hw_ip.type > AMDGPU_HW_IP_COMPUTE) {
			break;
		}
		r.ip.hw_ip_version_major = rig_chip()->gfx_major;
		r.ip.hw_ip_version_minor = rig_chip()->gfx_minor;
		r.ip.ib_start_alignment = r.ip.ib_size_alignment = 32;
		r.ip.available_rings = 1;
		break;
	case AMDGPU_INFO_FW_VERSION:
		r.firmware.ver = 1000;
		r.firmware.feature = 60;
		break;
	case AMDGPU_INFO_READ_MMR_REG:
		for (size_t i = 0;
			i < q->read_mmr_reg.count && i < GP_LENGTH(r.u32);
			i++) {
			r.u32[i] =
				read_register(q->read_mmr_reg.dword_offset + i);
		}
		break;
	case AMDGPU_INFO_MEMORY:
		r.memory = (struct drm_amdgpu_memory_info){heap, heap, heap};
		break;
	case AMDGPU_INFO_VRAM_GTT:
		r.sizes = (struct drm_amdgpu_info_vram_gtt){
			HEAP_SIZE, HEAP_SIZE, HEAP_SIZE};
		break;
	case AMDGPU_INFO_VRAM_USAGE:
	case AMDGPU_INFO_VIS_VRAM_USAGE:
	case AMDGPU_INFO_GTT_USAGE:
		r.u64 = buffers_size();
		break;
	case AMDGPU_INFO_TIMESTAMP:
		r.u64 = pm4_timestamp();
		break;
	case AMDGPU_INFO_SENSOR:
		r.u32[0] = read_sensor(q->sensor_info.type);
		if (!r.u32[0]) {
			return -EINVAL;
		}
		break;
	case AMDGPU_INFO_VIDEO_CAPS:
	case AMDGPU_INFO_NUM_BYTES_MOVED:
	case AMDGPU_INFO_NUM_EVICTIONS:
		break;
	default:
		return -EINVAL;
	}
	memcpy(PTR(q->return_pointer), &r,
		q->return_size < sizeof(r) ? q->return_size : sizeof(r));
	return 0;
}
