// How a node looks from the home: the opening tests.

uniform float theta;
// The error that one cell may make in the home's bodies.
float allowed_error;

// That error, as a fraction of the home's pull. The first term that a quadrupole leaves out shrinks
// about as fast as theta^4. The more bodies there are, the fewer cells come near the limit, so it
// can be wider for the same error in the sum.
float tolerance() {
    float usual = clamp(5.4e-7 * sqrt(float(count)), 4e-4, 1.1e-3);
    return usual * (theta * theta) * (theta * theta);
}

struct Acceptance {
    bool is_whole; // its quadrupole is good enough for every body of the home
    bool is_far;   // and so is the home's expansion of it
};

// A NaN fails every comparison, so it opens nothing, and a run that has blown up is no slower.
Acceptance test_node(Node node) {
    // The distance to the nearest place in the home. Softening makes everything look further.
    vec3 centre = node.point.xyz;
    float inverse = inverse_distance(centre - clamp(centre, home_box.low, home_box.high));
    float inverse_squared = inverse * inverse;

    // An angle alone would open a light cell as readily as a heavy one. So the error is estimated
    // too: the quadrupole's own pull, times `angle` twice, since a cell is roughly symmetric and
    // the next order mostly cancels.
    float angle = node.radius * inverse, spread = node.spread * inverse_squared;
    float error = spread * (angle * angle * inverse_squared);
    bool is_own = overlap(node, home);
    bool is_too_near = angle > theta || error > allowed_error || is_own;

    // The expansion misses the next power of the angle that the *home* fills. The factors are
    // those that gave the least work for the error, in a star cluster and in two galaxies.
    float home_angle = home_radius * inverse_distance(centre - home_centre);
    float squared = home_angle * home_angle;
    float mass = node.point.w * (IS_DISTRICT != 0 ? home_angle : 0.7);
    float missed = (mass * squared + 0.7 * spread) * (squared * inverse_squared);
    bool is_too_wide = home_angle > theta || error + missed > 0.6 * allowed_error;
    return Acceptance(!is_too_near, !is_too_near && !is_too_wide);
}
