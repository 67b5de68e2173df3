-- A short SDL game whose draws, uploads and shaders vary from frame to frame.
local frame = 0

function love.draw()
	frame = frame + 1
	local canvas = love.graphics.newCanvas(8, 8)
	canvas:renderTo(function() love.graphics.circle("fill", 4, 4, 3) end)
	if frame % 10 == 0 then
		love.graphics.setShader(love.graphics.newShader(
			"vec4 effect(vec4 c, Image t, vec2 a, vec2 b) { return c / "
				.. frame .. ".0; }"))
	end
	for i = 1, frame % 7 do
		love.graphics.draw(canvas, 10 * i, 0)
		love.graphics.print(frame, 20 * i, 20)
	end
	if frame == 40 then
		love.event.quit()
	end
end
