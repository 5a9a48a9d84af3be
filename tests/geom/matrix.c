#include "geom/matrix.h"
#include "support/testing.h"

static kerf_vec3 random_vector(uint64_t *seed, double least, double most)
{
    double x = random_between(seed, least, most), y = random_between(seed, least, most);
    return v3(x, y, random_between(seed, least, most));
}

static affine random_affine(uint64_t *seed)
{
    affine_parts parts = {.translation = random_vector(seed, -9, 9)};
    kerf_vec3 axis = v3_normalize(random_vector(seed, -1, 1));
    parts.rotation = quaternion_about(axis, random_between(seed, -7, 7));
    parts.scale = random_vector(seed, 0.2, 3);
    parts.scale.y *= random_below(seed, 2) ? -1 : 1;
    return affine_compose(parts);
}

static void rotations_are_counter_clockwise_and_apply_right_to_left(void **state)
{
    (void)state;
    quaternion about_z = quaternion_about(v3(0, 0, 1), PI / 2);
    quaternion about_x = quaternion_about(v3(1, 0, 0), PI / 2);
    kerf_vec3 turned = quaternion_rotate(quaternion_multiply(about_x, about_z), v3(1, 0, 0));
    assert_near(v3_distance(turned, v3(0, 0, 1)), 0, 1e-12);
}

static void slerp_takes_the_short_way_at_a_steady_speed(void **state)
{
    (void)state;
    quaternion end = quaternion_about(v3(0, 0, 1), 1.5 * PI);
    kerf_vec3 at =
        quaternion_rotate(quaternion_slerp(QUATERNION_IDENTITY, end, 1.0 / 3), v3(1, 0, 0));
    assert_near(atan2(at.y, at.x), -PI / 6, 1e-12);
}

static void transforms_invert_decompose_and_keep_normals_square(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 500; i++) {
        affine m = random_affine(&seed), inverse, again = affine_compose(affine_decompose(&m));
        kerf_vec3 a = random_vector(&seed, -5, 5), b = random_vector(&seed, -5, 5);
        require(affine_invert(&m, &inverse));
        affine identity = affine_multiply(&inverse, &m);
        assert_near(v3_distance(affine_point(&identity, a), a), 0, 1e-10);
        assert_near(v3_distance(affine_point(&again, a), affine_point(&m, a)), 0, 1e-10);
        kerf_vec3 normal = affine_normal(&m, v3_cross(a, b));
        assert_near(v3_dot(normal, affine_direction(&m, a)), 0, 1e-10);
        assert_true(v3_dot(normal, affine_direction(&m, v3_cross(a, b))) > 0);
    }
    affine flat = {{1, 0, 0}, {0, 1, 0}}, unused;
    assert_false(affine_invert(&flat, &unused));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_are_counter_clockwise_and_apply_right_to_left),
        cmocka_unit_test(slerp_takes_the_short_way_at_a_steady_speed),
        cmocka_unit_test(transforms_invert_decompose_and_keep_normals_square),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
