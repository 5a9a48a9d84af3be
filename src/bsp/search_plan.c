#include "bsp/search_plan.h"

enum { DEFAULT_BUDGET = 100, EVEN = 16 };

/* Each rung takes roughly its budget's share of the default's time. */
typedef struct rung {
    uint32_t budget, width, reach_of_two, reach_of_three, memo_bits;
} rung;

static const rung LADDER[] = {
    {0, 3, 0, 0, 12},        {25, 6, 0, 0, 14},       {50, 8, 32, 0, 15},
    {100, 8, 128, 0, 15},    {200, 14, 160, 0, 16},   {400, 16, 256, 16, 17},
    {1000, 24, 400, 32, 18}, {3000, 32, 800, 64, 19}, {10000, 64, 1600, 100, 20},
};

static search_plan best_plan(const kerf_bsp_options *options)
{
    uint32_t budget = options->budget ? options->budget : DEFAULT_BUDGET;
    const rung *step = LADDER;
    while (step + 1 < LADDER + COUNT_OF(LADDER) && step[1].budget <= budget)
        step++;
    search_plan plan = {
        .rules = {.sample = 1024, .balance = 1, .merging = 1},
        .width = step->width,
        .reach = UINT32_MAX,
        .slack = COST_OF_CUTTING_A_ZONE / 2,
        .reach_of_two = step->reach_of_two,
        .reach_of_three = step->reach_of_three,
        .allowance = 64 + 4 * step->reach_of_two + 32 * step->reach_of_three,
        .memo_bits = step->memo_bits,
        .split = EVEN,
        .sure_split = EVEN * 3 / 2,
        .node = 2 * EVEN,
    };
    if (options->favour == KERF_FAVOUR_SUBSECTORS) {
        plan.rules.merging = 4;
        plan.split = plan.sure_split = EVEN / 8;
        plan.node = PRICE_OF_A_SEG * EVEN;
    } else if (options->favour == KERF_FAVOUR_DEPTH) {
        plan.rules.balance = 16;
        plan.sure_split = plan.split;
        plan.passage = 2 * EVEN;
    }
    plan.playout_rules = plan.rules;
    plan.playout_rules.sample = 128;
    return plan;
}

/* Most splits happen in sets of a few edges, where playing candidates out is also cheapest. A
 * closed tree pays twice for many of them, so it looks further there, and samples less to make up
 * the time. */
static search_plan everyday_plan(const kerf_bsp_options *options)
{
    bool fast = options->effort == KERF_EFFORT_FAST;
    uint32_t reach = options->closed ? 20 : 16, sample = options->closed ? 48 : 64;
    policy rules = {.sample = fast ? 16 : sample, .balance = 1, .merging = 1};
    return (search_plan){
        .rules = rules,
        .playout_rules = rules,
        .width = 3,
        .reach = fast ? 0 : reach,
        .slack = COST_OF_A_SEG / 2,
        .allowance = 64,
        .memo_bits = 9,
        .split = EVEN,
        .sure_split = EVEN,
    };
}

search_plan search_plan_for(const bsp_request *request)
{
    const kerf_bsp_options *options = &request->options;
    search_plan plan =
        options->effort == KERF_EFFORT_BEST ? best_plan(options) : everyday_plan(options);
    plan.rules.variation = plan.playout_rules.variation = request->variation;
    return plan;
}
