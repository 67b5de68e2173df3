# scripts/try-programs builds these for itself. Here they get the warnings and
# the linter.
shared_library('advertise-damage', 'advertise_damage.c', dependencies: dl)
shared_library('swap-counter', 'swap_counter.c', dependencies: dl)
