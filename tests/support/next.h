#ifndef TESTS_SUPPORT_NEXT_H
#define TESTS_SUPPORT_NEXT_H

/* For preloaded stand-ins: the function that one of theirs hides. */
void *find_next(const char *name);

#define REAL(fn) \
	({ \
		static void *cache_; \
		void *fn_ = __atomic_load_n(&cache_, __ATOMIC_RELAXED); \
		if (!fn_) { \
			fn_ = find_next(#fn); \
			__atomic_store_n(&cache_, fn_, __ATOMIC_RELAXED); \
		} \
		(__typeof__(&fn))fn_; \
	})

#endif
