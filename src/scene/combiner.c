#include "scene/combiner.h"

static combiner_step just(uint8_t input)
{
    return (combiner_step){INPUT_ZERO, INPUT_ZERO, INPUT_ZERO, input};
}

static combiner_step product(uint8_t a, uint8_t b)
{
    return (combiner_step){a, INPUT_ZERO, b, INPUT_ZERO};
}

/* The first two of TEX0, TEX1 or else PRIM, and TRI that `bits` has; returns how many. */
static int pick_sources(uint32_t bits, uint8_t picked[3])
{
    int count = 0;
    if (bits & KERF_SOURCE_TEX0)
        picked[count++] = INPUT_TEX0;
    if (bits & (KERF_SOURCE_TEX1 | KERF_SOURCE_PRIM))
        picked[count++] = bits & KERF_SOURCE_TEX1 ? INPUT_TEX1 : INPUT_PRIM;
    if (bits & KERF_SOURCE_TRI)
        picked[count++] = INPUT_TRI;
    return MIN(count, 2);
}

/* As Nintendo's converter mixes a set of sources. `shade` is what weighs them by default. */
static combiner_step color_of_sources(uint32_t bits, uint8_t shade)
{
    uint8_t sources[3], alphas[3];
    uint32_t alpha_bits = bits >> KERF_SOURCE_ALPHA_SHIFT;
    uint8_t weight = bits & KERF_SOURCE_VTX ? INPUT_VTX : shade;
    if (alpha_bits & KERF_SOURCE_VTX)
        weight = INPUT_VTX + INPUT_ALPHA;
    else if (pick_sources(alpha_bits, alphas))
        weight = alphas[0] + INPUT_ALPHA;
    switch (pick_sources(bits, sources)) {
    case 0: return just(weight);
    case 1: return product(sources[0], weight);
    default: return (combiner_step){sources[0], sources[1], weight, sources[1]};
    }
}

static combiner_step alpha_of_sources(uint32_t bits, uint8_t otherwise)
{
    uint8_t sources[3];
    bits >>= KERF_SOURCE_ALPHA_SHIFT;
    int count = pick_sources(bits, sources);
    if (bits & KERF_SOURCE_VTX)
        sources[count++] = INPUT_VTX;
    return count < 2 ? just(count ? sources[0] : otherwise) : product(sources[0], sources[1]);
}

/* The environment colour and the key's scale are the game's to set, and are taken for white. */
static uint8_t n64_input(uint8_t code, uint8_t shade)
{
    const uint8_t inputs[] = {
        INPUT_COMBINED,
        INPUT_TEX0,
        INPUT_TEX1,
        INPUT_PRIM,
        shade,
        INPUT_ONE,
        INPUT_COMBINED + INPUT_ALPHA,
        INPUT_TEX0 + INPUT_ALPHA,
        INPUT_TEX1 + INPUT_ALPHA,
        INPUT_PRIM + INPUT_ALPHA,
        INPUT_VTX + INPUT_ALPHA,
        INPUT_ONE,
        [0x0E] = INPUT_ONE,
        [0x11] = INPUT_ONE,
    };
    return code < sizeof inputs ? inputs[code] : INPUT_ZERO;
}

static combiner_step step_of_n64(uint32_t word, uint8_t shade)
{
    return (combiner_step){n64_input((uint8_t)(word >> 24), shade),
                           n64_input((uint8_t)(word >> 16), shade),
                           n64_input((uint8_t)(word >> 8), shade), n64_input((uint8_t)word, shade)};
}

static uint8_t settle_input(const kerf_scene *scene, const kerf_mat *mat, uint8_t input,
                            bool is_alpha, int cycle)
{
    uint8_t plain = input % INPUT_ALPHA;
    if (plain == INPUT_COMBINED && cycle == 0)
        return INPUT_ONE;
    if (plain == INPUT_TEX0 || plain == INPUT_TEX1) {
        uint32_t slot = plain - INPUT_TEX0;
        const kerf_tex *tex = slot < mat->texs.count
                                  ? kerf_scene_get(scene, KERF_KIND_TEX, mat->texs.items[slot])
                                  : NULL;
        uint32_t form = tex ? tex->format & 0xFF : 0;
        bool lacks_alpha = form == KERF_TEX_RGB || form == KERF_TEX_YUV;
        if (!tex || (lacks_alpha && (is_alpha || input != plain)))
            return INPUT_ONE;
    }
    return is_alpha ? plain : input;
}

/* Also drops what cannot affect the result, so that it is not taken for a source. */
static void settle(const kerf_scene *scene, const kerf_mat *mat, combiner_step *step, bool is_alpha,
                   int cycle)
{
    step->a = settle_input(scene, mat, step->a, is_alpha, cycle);
    step->b = settle_input(scene, mat, step->b, is_alpha, cycle);
    step->c = settle_input(scene, mat, step->c, is_alpha, cycle);
    step->d = settle_input(scene, mat, step->d, is_alpha, cycle);
    if (step->a == step->b || step->c == INPUT_ZERO)
        *step = just(step->d);
    else if (step->c == INPUT_ONE && step->b == step->d)
        *step = just(step->a);
}

combiner_program combiner_compile(const kerf_scene *scene, const kerf_mat *mat, bool two_cycles)
{
    combiner_program program = {{just(INPUT_VTX), just(INPUT_COMBINED)},
                                {just(INPUT_ONE), just(INPUT_COMBINED)}};
    for (int cycle = 0; mat && cycle <= two_cycles; cycle++) {
        bool lit = mat_wants_light(mat), n64 = mat->combiner.type == KERF_COMBINE_N64;
        uint32_t color = mat->combiner.color[cycle], alpha = mat->combiner.alpha[cycle];
        uint8_t earlier = cycle ? INPUT_COMBINED : INPUT_ONE;
        uint8_t shade = lit ? INPUT_LIGHTING : INPUT_VTX;
        if (color == KERF_NO_LINK)
            program.color[cycle] = just(cycle ? INPUT_COMBINED : shade);
        else if (n64)
            program.color[cycle] = step_of_n64(color, shade);
        else
            program.color[cycle] = color_of_sources(color, lit && !cycle ? shade : earlier);
        if (alpha != KERF_NO_LINK)
            program.alpha[cycle] =
                n64 ? step_of_n64(alpha, INPUT_VTX) : alpha_of_sources(alpha, earlier);
        settle(scene, mat, &program.color[cycle], false, cycle);
        settle(scene, mat, &program.alpha[cycle], true, cycle);
    }
    return program;
}

/* The inputs that reach a result, one bit each, and whether it is just their product. */
typedef struct factors {
    uint32_t inputs;
    bool is_product;
} factors;

static factors factors_of(combiner_step step, factors earlier)
{
    bool is_single = step.a == INPUT_ZERO && step.b == INPUT_ZERO;
    factors result = {0, is_single ? step.d != INPUT_ZERO
                                   : step.b == INPUT_ZERO && step.d == INPUT_ZERO};
    const uint8_t inputs[] = {step.a, step.b, step.c, step.d};
    for (int i = 0; i < 4; i++) {
        if (inputs[i] <= INPUT_ONE)
            continue;
        factors own = {1u << inputs[i], inputs[i] < INPUT_ALPHA};
        if (inputs[i] == INPUT_COMBINED)
            own = earlier;
        result.is_product &= own.is_product && !(result.inputs & own.inputs);
        result.inputs |= own.inputs;
    }
    return result;
}

static uint32_t sources_of(uint32_t inputs)
{
    return (inputs >> INPUT_VTX & 1) * KERF_SOURCE_VTX |
           (inputs >> INPUT_TRI & 1) * KERF_SOURCE_TRI |
           (inputs >> INPUT_PRIM & 1) * KERF_SOURCE_PRIM |
           (inputs >> INPUT_TEX0 & 1) * KERF_SOURCE_TEX0 |
           (inputs >> INPUT_TEX1 & 1) * KERF_SOURCE_TEX1;
}

mat_summary mat_summarize(const kerf_scene *scene, const kerf_mat *mat, bool two_cycles)
{
    combiner_program program = combiner_compile(scene, mat, two_cycles);
    factors color = {0, true}, alpha = color;
    for (int cycle = 0; cycle < 2; cycle++) {
        color = factors_of(program.color[cycle], color);
        alpha = factors_of(program.alpha[cycle], alpha);
    }
    return (mat_summary){sources_of(color.inputs), sources_of(alpha.inputs),
                         color.inputs >> INPUT_LIGHTING & 1, color.is_product && alpha.is_product};
}
