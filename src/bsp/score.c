/* Choosing the scoring path at run time. */
#include "bsp/score.h"

score_function *score_function_for(kerf_cpu cpu)
{
    switch (cpu == KERF_CPU_AUTO ? kerf_cpu_best() : cpu) {
    case KERF_CPU_PLAIN: return score_plain;
#if defined(KERF_HAS_X86_PATHS)
    case KERF_CPU_AVX2: return __builtin_cpu_supports("avx2") ? score_avx2 : NULL;
    case KERF_CPU_AVX512: return __builtin_cpu_supports("avx512f") ? score_avx512 : NULL;
#elif defined(KERF_HAS_NEON_PATH)
    case KERF_CPU_NEON: return score_neon;
#endif
    default: return NULL;
    }
}

kerf_cpu kerf_cpu_best(void)
{
    static const kerf_cpu fastest_first[] = {KERF_CPU_AVX512, KERF_CPU_AVX2, KERF_CPU_NEON};
    for (size_t i = 0; i < COUNT_OF(fastest_first); i++) {
        if (score_function_for(fastest_first[i]))
            return fastest_first[i];
    }
    return KERF_CPU_PLAIN;
}
