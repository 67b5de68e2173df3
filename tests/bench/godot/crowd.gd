# A scene that is limited by its draw calls, for scripts/bench. It prints the
# mean frame time in milliseconds, by the engine's own clock, and its draws.
extends SceneTree

const SIDE = 40
const WARM_UP_FRAMES = 60
const TIMED_FRAMES = 300

var frame = 0
var started_us = 0


func _initialize():
	var camera = Camera.new()
	root.add_child(camera)
	camera.translation = Vector3(0, 0, SIDE)
	var mesh = CubeMesh.new()
	mesh.size = Vector3(0.5, 0.5, 0.5)
	for i in range(SIDE * SIDE):
		var cube = MeshInstance.new()
		cube.mesh = mesh
		cube.translation = Vector3(i % SIDE - SIDE / 2, i / SIDE - SIDE / 2, 0)
		root.add_child(cube)


func _idle(_delta):
	frame += 1
	if frame == WARM_UP_FRAMES:
		started_us = OS.get_ticks_usec()
	if frame != WARM_UP_FRAMES + TIMED_FRAMES:
		return
	var ms = (OS.get_ticks_usec() - started_us) / 1000.0 / TIMED_FRAMES
	print("frame_ms ", ms, " ", Performance.get_monitor(Performance.RENDER_DRAW_CALLS_IN_FRAME))
	quit()
