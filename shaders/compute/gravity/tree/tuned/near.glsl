// The near field: leaves act body by body, and small cells by their quadrupoles. Both are summed in
// tiles, much as in the tiled all-pairs kernel.
//
// A group has anything from 1 to GROUP_SIZE bodies. They stand in rows of COLUMNS, and empty rows
// are skipped, so little work is wasted on padding. The 32 invocations form teams of COLUMNS: each
// team holds every row in registers, and takes its share of each tile.
const uint COLUMNS = 16u, TEAMS = 32u / COLUMNS;
const uint ROWS = GROUP_SIZE / COLUMNS, BODIES_EACH = GROUP_SIZE / 32u;
// Sources held in registers together, so that the test for an empty row is made less often.
const uint BODIES_AT_ONCE = 4u, CELLS_AT_ONCE = 2u;
// A cell takes three places in the tile.
const uint CELLS_PER_TILE = 20u;

// Cells fill this list from its start, and leaves from its end.
const uint NEAR_CAPACITY = 256u;
shared uint near_list[NEAR_CAPACITY];
// Think of the listed leaves' bodies as standing in one queue. These bits mark where each leaf
// starts in it, and a leaf is listed as what to add to a place in the queue to get the body.
shared uint leaf_starts[32];
uint cell_count, leaf_count, body_count;
// Which bodies are in the tile. Only the potential needs to know.
shared uint tile_bodies[POTENTIAL != 0 ? 32 : 1];

vec4 targets[ROWS];
vec3 sums[ROWS];

void clear_near_lists() {
    cell_count = leaf_count = body_count = 0u;
    leaf_starts[lane()] = 0u;
}

// Any node of a round may turn out to be near. A round of only a few is not worth its time.
uint room_for_nodes() {
    uint room = min(NEAR_CAPACITY - cell_count - leaf_count, (32u * 32u - body_count) / LEAF_SIZE);
    return room < 8u ? 0u : min(room, 32u);
}

void list_cell(uint id, uint index) { near_list[index] = id; }

void list_leaf(Node leaf, uint index, uint place) {
    near_list[NEAR_CAPACITY - 1u - index] = leaf.first - place;
    atomicOr(leaf_starts[place / 32u], 1u << (place % 32u));
}

uint near_iterations() {
    const uint ITERATIONS_PER_TILE = 16u / TEAMS * (4u * ROWS + 5u) + 1u;
    return (cell_count / CELLS_PER_TILE + body_count / 32u + 2u) * ITERATIONS_PER_TILE;
}

uint team() { return lane() / COLUMNS; }

uint target_in(uint row) { return home.first + row * COLUMNS + lane() % COLUMNS; }

bool is_in_tile_at(uint at, uint body) { return POTENTIAL != 0 && tile_bodies[at] == body; }

void add_tile_of_bodies(uint taken) {
    for (uint start = 0u; start < taken; start += TEAMS * BODIES_AT_ONCE) {
        uint at = start + team();
        vec4 sources[BODIES_AT_ONCE];
        for (uint s = 0u; s < BODIES_AT_ONCE; s++) sources[s] = tile[at + s * TEAMS];
        for (uint row = 0u; row < ROWS; row++) {
            if (row * COLUMNS < size_of(home)) {
                for (uint s = 0u; s < BODIES_AT_ONCE; s++) {
                    bool same_body = is_in_tile_at(at + s * TEAMS, target_in(row));
                    sums[row] = add_pair(sums[row], targets[row], sources[s], same_body);
                }
            }
        }
    }
}

// Each turn loads a tile and sums the one before it, so that the load is not waited for.
void add_leaves() {
    uint leaves_before = 0u, body = 0u, loaded = 0u;
    vec4 source = NO_BODY;
    for (uint first = 0u; first < body_count + 32u; first += 32u) {
        tile[lane()] = source;
        if (POTENTIAL != 0) tile_bodies[lane()] = body;
        barrier();
        source = NO_BODY;
        uint place = first + lane();
        if (place < body_count) {
            uint starts = leaf_starts[first / 32u];
            uint leaves_so_far = leaves_before + bitCount(starts << (31u - lane()));
            body = near_list[NEAR_CAPACITY - leaves_so_far] + place;
            source = positions[body];
            leaves_before += bitCount(starts);
        }
        add_tile_of_bodies(loaded);
        barrier();
        loaded = min(body_count - first, 32u);
    }
}

void add_tile_of_cells(uint taken) {
    for (uint start = 0u; start < taken; start += TEAMS * CELLS_AT_ONCE) {
        Quadrupole sources[CELLS_AT_ONCE];
        for (uint s = 0u; s < CELLS_AT_ONCE; s++) {
            uint at = 3u * (start + team() + s * TEAMS);
            sources[s] = Quadrupole(tile[at], tile[at + 1u], tile[at + 2u].xyz);
        }
        for (uint row = 0u; row < ROWS; row++) {
            if (row * COLUMNS < size_of(home)) {
                for (uint s = 0u; s < CELLS_AT_ONCE; s++) {
                    sums[row] = add_quadrupole(sums[row], targets[row].xyz, sources[s]);
                }
            }
        }
    }
}

void add_cells() {
    for (uint first = 0u; first < cell_count; first += CELLS_PER_TILE) {
        uint taken = min(cell_count - first, CELLS_PER_TILE);
        Quadrupole cell = quadrupole_of(NO_BODY, Moments(vec3(0.0), vec3(0.0)));
        if (lane() < taken) {
            uint id = near_list[first + lane()];
            cell = quadrupole_of(cells[id].point, as_moments(moments[id]));
        }
        if (lane() < CELLS_PER_TILE) {
            tile[3u * lane()] = cell.point;
            tile[3u * lane() + 1u] = cell.squares;
            tile[3u * lane() + 2u] = vec4(cell.products, 0.0);
        }
        barrier();
        add_tile_of_cells(taken);
        barrier();
    }
}

void sum_near_nodes() {
    for (uint row = 0u; row < ROWS; row++) {
        targets[row] = positions[min(target_in(row), home.last)];
        sums[row] = vec3(0.0);
    }
    add_leaves();
    add_cells();
}

// Adds the teams' sums up, for body 32 b + lane() of the group.
vec3 near_sum(uint b) {
    for (uint row = 0u; row < TEAMS; row++) {
        tile[32u * team() + COLUMNS * row + lane() % COLUMNS] = vec4(sums[TEAMS * b + row], 0.0);
    }
    barrier();
    vec3 sum = tile[lane()].xyz;
    for (uint other = 1u; other < TEAMS; other++) sum += tile[32u * other + lane()].xyz;
    barrier();
    return sum;
}
