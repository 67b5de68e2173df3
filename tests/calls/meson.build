work = files('work.c')
fixtures += executable('hitches', 'hitches.c', work, dependencies: game_kit)
