#version 430
// The tuned walk, first part: cells act on cells. A work group takes a district of the tree, sums
// what is far from it into one expansion, and hands that down with a list of what is not.

#define IS_DISTRICT 1
#include "common.glsl"

uniform uint level;
uniform bool is_outermost;
// Where this level's handovers start, and the room that a district has for each of its bodies.
uniform uint first_word;
uniform uint words_per_body;

// Far more than a usual theta needs, and few enough for llvmpipe's limit on loops.
const uint MAX_ROUNDS = 2000u;
const uint HAND_DOWN = 1u << 8;

uint own, room, listed;

bool list_fits() { return LIST + listed <= room; }

uint room_for_nodes() { return list_fits() ? 32u : 0u; }

uint judge(Node node, out bool is_far) {
    is_far = test_node(node).is_far;
    // The halves of a large node may be far enough. A small one is left to the smaller homes.
    bool is_large = node.radius > 0.7 * home_radius, can_open = size_of(node) > LEAF_SIZE;
    uint otherwise = is_large && can_open ? OPEN : HAND_DOWN;
    return is_far ? DONE : otherwise;
}

void apply_verdict(uint verdict, uint id, Node node) {
    uint total;
    uint before = sum_before(verdict, total);
    uint at = LIST + listed + before / HAND_DOWN;
    if (verdict == OPEN) push_children(node, before % HAND_DOWN);
    if (verdict == HAND_DOWN && at < room) handovers[own + at] = id;
    stack_size += total % HAND_DOWN;
    listed += total / HAND_DOWN;
}

// Fills this district's handover, and says whether it is complete.
bool make_handover(uint outer) {
    if (room < 2u * LIST) return false;
    float pull = estimate_pull(outer, max_bodies_at(level));
    // A district's error reaches all its bodies, and a stricter limit costs little here.
    allowed_error = 0.35 * tolerance() * pull;
    begin_walk(outer);
    listed = 0u;
    walk(MAX_ROUNDS);
    if (has_nodes() || !list_fits()) return false;

    add_up_field();
    if (lane() <= CENTRE) {
        uvec3 term = floatBitsToUint(lane() == CENTRE ? home_centre : terms[lane()]);
        for (uint axis = 0u; axis < 3u; axis++) {
            handovers[own + EXPANSION + 3u * lane() + axis] = term[axis];
        }
    }
    if (lane() == 0u) {
        handovers[own + OUTER] = outer;
        handovers[own + LIST_LENGTH] = listed;
        handovers[own + RADIUS] = floatBitsToUint(home_radius);
        handovers[own + PULL] = floatBitsToUint(pull);
    }
    return true;
}

void main() {
    if (work_group_index() >= plan.totals[level]) return;
    load_home(cuts[level * count + work_group_index()]);
    own = first_word + words_per_body * home.first;
    room = words_per_body * size_of(home);
    uint outer = is_outermost ? NONE : handovers[home.first];
    uint latest = make_handover(outer) ? own : outer;
    // Every invocation must have read the word that is about to be replaced.
    memoryBarrierBuffer();
    barrier();
    for (uint body = home.first + lane(); body <= home.last; body += 32u) handovers[body] = latest;
}
