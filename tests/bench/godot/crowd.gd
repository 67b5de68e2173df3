# A scene that is limited by its draw calls, for scripts/bench. Until it is
# killed, it prints its process id and the median time of every few frames, in
# microseconds by the engine's own clock.
extends SceneTree

const SIDE = 40
const FRAMES_PER_LINE = 9

var last_us = 0
var frame_us = []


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
	var now_us = OS.get_ticks_usec()
	frame_us.append(now_us - last_us)
	last_us = now_us
	if frame_us.size() == FRAMES_PER_LINE:
		frame_us.sort()
		printerr("frames ", OS.get_process_id(), " ", frame_us[FRAMES_PER_LINE / 2])
		frame_us.clear()
