-- An SDL game that prints its keys, and each time that it gains the focus.
io.stdout:setvbuf("line")

function love.draw()
	love.timer.sleep(0.02)
end

function love.keypressed(key)
	print("key " .. key)
end

function love.focus(focused)
	print(focused and "focused" or "left")
end
