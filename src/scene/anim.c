#include "scene/anim.h"

#include "scene/aim.h"

static bool uses_channel(const kerf_anim *anim, int channel)
{
    return anim->channel_flags >> channel & 1 && anim->channels[channel].count;
}

static uint32_t last_frame_of(const kerf_anim *anim)
{
    uint32_t last = 0, count = anim->records.count;
    if (count > 1 && anim->type == KERF_ANIM_FULL)
        last = count - 1;
    if (count > 1 && anim->type == KERF_ANIM_KEYS)
        last = anim->records.items[count - 1].frame;
    for (int c = 0; c < KERF_CHANNEL_COUNT; c++)
        if (uses_channel(anim, c) && anim->channels[c].count > 1)
            last = MAX(last, anim->channels[c].items[anim->channels[c].count - 1].frame);
    return last;
}

frame_clock anim_clock(const kerf_anim *anim)
{
    uint32_t last = anim ? last_frame_of(anim) : 0;
    /* Exporters leave such numbers as 30 in the rate of an Anim that stands still. */
    bool has_rate = anim && anim->frame_rate && (last || anim->frame_rate <= 2);
    return (frame_clock){60.0 / (has_rate ? anim->frame_rate : 1), last, last ? anim->loop : 0};
}

double kerf_anim_duration(const kerf_anim *anim)
{
    frame_clock clock = anim_clock(anim);
    return clock.last_frame / clock.frames_per_second;
}

double clock_frame(frame_clock clock, uint32_t last_frame, double seconds)
{
    double frame = seconds * clock.frames_per_second, whole = round(frame);
    if (!last_frame || !(frame > 0) || isinf(frame))
        return 0;
    /* A frame's time is seldom exact, and falling just short would show the step before it. */
    if (fabs(frame - whole) <= 1e-6 * MIN(whole, 1000))
        frame = whole;
    if (clock.loop && frame >= (double)clock.loop * last_frame)
        return last_frame;
    frame = fmod(frame, last_frame);
    return frame > 0 ? frame : last_frame;
}

key_span span_among_keys(const uint32_t *first_frame, size_t stride, uint32_t count, double frame)
{
    size_t step = stride / sizeof *first_frame;
    uint32_t low = 0, high = count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(first_frame[middle * step] <= frame ? &low : &high) = middle;
    }
    double from = first_frame[low * step];
    if (high == count || frame <= from)
        return (key_span){low, low, 0};
    return (key_span){low, high, (frame - from) / (first_frame[high * step] - from)};
}

key_span span_among_frames(uint32_t count, double frame)
{
    uint32_t before = (uint32_t)MIN(frame, count - 1);
    return before + 1 < count ? (key_span){before, before + 1, frame - before}
                              : (key_span){before, before, 0};
}

/* By the specification, each byte of `order` is the turn of one axis, x's being the highest. */
static quaternion rotation_of_angles(kerf_vec3 angles, uint32_t order)
{
    const quaternion turns[] = {quaternion_about(v3(1, 0, 0), angles.x),
                                quaternion_about(v3(0, 1, 0), angles.y),
                                quaternion_about(v3(0, 0, 1), angles.z)};
    uint32_t x = order >> 16, y = order >> 8 & 0xFF, z = order & 0xFF;
    if (x + y + z != 6 || x * y * z != 6)
        order = KERF_ROTATE_XYZ;
    quaternion result = QUATERNION_IDENTITY;
    for (uint32_t turn = 1; turn <= 3; turn++)
        for (int axis = 0; axis < 3; axis++)
            if ((order >> 8 * (2 - axis) & 0xFF) == turn)
                result = quaternion_multiply(turns[axis], result);
    return result;
}

static double eased(uint32_t ease, double u)
{
    switch (ease) {
    case KERF_EASE_HOLD: return 0;
    case KERF_EASE_IN: return u * u;
    case KERF_EASE_OUT: return u * (2 - u);
    case KERF_EASE_IN | KERF_EASE_OUT: return u * u * (3 - 2 * u);
    default: return u;
    }
}

/* Sampled angles wrap round, or flip two axes at once, from one frame to the next. */
static bool angles_jump(kerf_vec3 from, kerf_vec3 to)
{
    kerf_vec3 d = v3_sub(v3_max(from, to), v3_min(from, to));
    return (d.x > PI / 2) + (d.y > PI / 2) + (d.z > PI / 2) > 1 ||
           MAX(d.x, MAX(d.y, d.z)) > PI + 1e-6;
}

/* Returns the angles too, since channels may replace only some of them. */
static kerf_vec3 sample_records(const kerf_anim *anim, double frame, affine_parts *parts)
{
    const kerf_anim_record *records = anim->records.items;
    if (!anim->records.count || record_is_billboard(anim, records))
        return v3(0, 0, 0);
    key_span span = {0};
    if (anim->type == KERF_ANIM_FULL)
        span = span_among_frames(anim->records.count, frame);
    if (anim->type == KERF_ANIM_KEYS) {
        span = span_among_keys(&records->frame, sizeof *records, anim->records.count, frame);
        span.along = eased(records[span.before].ease, span.along);
    }
    const kerf_anim_record *a = &records[span.before], *b = &records[span.after];
    kerf_vec3 from = v3_load(a->rotate), to = v3_load(b->rotate);
    kerf_vec3 angles = v3_lerp(from, to, span.along);
    parts->translation = v3_lerp(v3_load(a->translate), v3_load(b->translate), span.along);
    parts->scale = v3_lerp(v3_load(a->scale), v3_load(b->scale), span.along);
    parts->rotation = anim->type == KERF_ANIM_FULL && angles_jump(from, to)
                          ? quaternion_slerp(rotation_of_angles(from, anim->rotate_order),
                                             rotation_of_angles(to, anim->rotate_order), span.along)
                          : rotation_of_angles(angles, anim->rotate_order);
    return angles;
}

typedef struct channel_value {
    kerf_vec3 first, second;
} channel_value;

static channel_value sample_channel(const kerf_anim *anim, int channel, double frame)
{
    const kerf_channel_key *keys = anim->channels[channel].items;
    key_span span =
        span_among_keys(&keys->frame, sizeof *keys, anim->channels[channel].count, frame);
    const kerf_channel_key *a = &keys[span.before], *b = &keys[span.after];
    bool is_angle = channel >= KERF_CHANNEL_ROTATE_X && channel <= KERF_CHANNEL_ROTATE_Z;
    double u = a->curve == KERF_CURVE_HOLD ? 0 : span.along, frames = (double)b->frame - a->frame;
    double v[6];
    for (int i = 0; i < 6; i++) {
        double change = (double)b->value[i] - a->value[i];
        if (is_angle && a->curve == KERF_CURVE_FULL && fabs(change) > PI + 1e-6)
            change = remainder(change, 2 * PI);
        v[i] = a->value[i] + change * u;
        if (a->curve == KERF_CURVE_HERMITE)
            v[i] = a->value[i] + change * u * u * (3 - 2 * u) +
                   frames * u * (1 - u) * ((1 - u) * a->tangent[i] - u * b->tangent[i]);
    }
    return (channel_value){v3(v[0], v[1], v[2]), v3(v[3], v[4], v[5])};
}

static void sample_rotation(const kerf_anim *anim, double frame, kerf_vec3 angles,
                            quaternion *rotation)
{
    double *const axes[] = {&angles.x, &angles.y, &angles.z};
    bool has_angles = false;
    for (int axis = 0; axis < 3; axis++)
        if (uses_channel(anim, KERF_CHANNEL_ROTATE_X + axis)) {
            *axes[axis] = sample_channel(anim, KERF_CHANNEL_ROTATE_X + axis, frame).first.x;
            has_angles = true;
        }
    if (has_angles) {
        *rotation = rotation_of_angles(angles, anim->rotate_order);
    } else if (uses_channel(anim, KERF_CHANNEL_ROTATE_AXIS)) {
        channel_value turn = sample_channel(anim, KERF_CHANNEL_ROTATE_AXIS, frame);
        *rotation = quaternion_normalize(quaternion_about(v3_normalize(turn.first), turn.second.x));
    } else if (uses_channel(anim, KERF_CHANNEL_ORIENTATION)) {
        channel_value toward = sample_channel(anim, KERF_CHANNEL_ORIENTATION, frame);
        *rotation = aim_rotation(QUATERNION_IDENTITY, 0, toward.first, 1, toward.second);
    }
}

local_pose anim_sample(const kerf_anim *anim, double seconds)
{
    local_pose pose = {{{0, 0, 0}, QUATERNION_IDENTITY, {1, 1, 1}}, {1, 1, 1}};
    if (!anim)
        return pose;
    frame_clock clock = anim_clock(anim);
    double frame = clock_frame(clock, clock.last_frame, seconds);
    kerf_vec3 angles = sample_records(anim, frame, &pose.parts);
    sample_rotation(anim, frame, angles, &pose.parts.rotation);
    if (uses_channel(anim, KERF_CHANNEL_TRANSLATION))
        pose.parts.translation = sample_channel(anim, KERF_CHANNEL_TRANSLATION, frame).first;
    if (uses_channel(anim, KERF_CHANNEL_SCALE))
        pose.parts.scale = sample_channel(anim, KERF_CHANNEL_SCALE, frame).first;
    if (uses_channel(anim, KERF_CHANNEL_UNIQUE_SCALE)) {
        pose.unique_scale = sample_channel(anim, KERF_CHANNEL_UNIQUE_SCALE, frame).first;
        if (!uses_channel(anim, KERF_CHANNEL_SCALE))
            pose.parts.scale = v3(1, 1, 1);
    }
    return pose;
}
