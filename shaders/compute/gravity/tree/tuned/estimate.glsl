// Roughly how hard the home is pulled, so that the walk knows which errors matter.
//
// This is a short walk of its own. It sums the handed list as points, and opens only what is large
// and very near. The outer districts have summed the rest.

// This keeps within llvmpipe's limit on loops. Stopping early only makes the estimate rougher.
const uint MAX_ESTIMATE_ROUNDS = 500u;

float estimate_pull(uint handover, uint max_in_home) {
    vec3 pull = vec3(0.0);
    float without_cancelling = 0.0;
    begin_walk(handover);
    for (uint rounds = 0u; rounds < MAX_ESTIMATE_ROUNDS && has_nodes(); rounds++) {
        uint id, pushed;
        bool has_one = take_node(32u, id);
        Node node = load_node(id);
        vec3 apart = node.point.xyz - home_centre;
        // Softened by the home's radius, so that a heavy body beside one corner does not dominate.
        float squared = dot(apart, apart) + home_radius * home_radius + softening_squared;
        bool is_own = overlap(node, home), is_near = is_own || node.radius * node.radius > squared;
        bool is_opened = has_one && is_near && size_of(node) > max_in_home;
        uint above_top = sum_before(is_opened ? 2u : 0u, pushed);
        if (is_opened) {
            push_children(node, above_top);
        } else if (has_one && !is_own) {
            // The home's own mass is left out: a star does not feel the pull that its planets do.
            float inverse = inversesqrt(squared), strength = node.point.w * inverse * inverse;
            pull += strength * (apart * inverse);
            without_cancelling += strength * length(apart * inverse);
        }
        stack_size += pushed;
        barrier();
    }
    add_up(0u, pull, vec3(without_cancelling), vec3(0.0), vec3(0.0));
    pull = terms[0];
    for (uint outer = handover; outer != NONE; outer = handovers[outer + OUTER]) {
        pull += handed_term(outer, X);
    }
    // Where pulls cancel, as at a cluster's centre, a fraction of nothing would open every cell.
    return max(length(pull), 0.05 * terms[1].x);
}
