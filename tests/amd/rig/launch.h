#ifndef TESTS_AMD_RIG_LAUNCH_H
#define TESTS_AMD_RIG_LAUNCH_H

/*
 * Put one of these first in a launch's argv; AMDRIG_CHIP and AMDRIG_LAG go in
 * its env:
 *
 *	run_profiled((struct launch){
 *		.argv = LIST(ON_RIG_DESKTOP, GAME("triangles"), "glx", "20"),
 *		.env = LIST("AMDRIG_CHIP=navi31"),
 *	});
 */
#define ON_RIG BUILD_DIR "/tests/amd/on-rig"
#define ON_RIG_DESKTOP BUILD_DIR "/tests/amd/on-rig-desktop"

/* Makes a private device tree to add files to; name it in AMDRIG_ROOT. */
#define RIG_MAKE_TREE SOURCE_DIR "/tests/amd/rig/make-tree"

#endif
