// One round of Lloyd's algorithm, with one invocation for each point.
//
// `search` finds each point's nearest centre in float32, and gives up where rounding could have
// changed the winner. `gather` adds the points that switched to their workgroup's partial sums, and
// reduces those into the totals. Sums are whole numbers, so their order cannot change them.
//
// A dispatch covers one chunk of the points and one band of the centres. shader.py lays them out.

const GROUP = 256u;
const CELLS = 1024u;  // sums that fit in a workgroup's memory at once
// Labels count from 1, so that a cleared buffer means that no point has one.
const DOUBT = -1;  // the label of a point that is left to the host
const FAR = 1e28f;

struct Job {
    rows: u32,
    columns: u32,
    first_center: u32,
    band_size: u32,
    k: u32,
    shown_groups: u32,  // this many workgroups also report their partial sums
}

struct Lead {
    best: f32,
    second: f32,
    label: i32,
}

struct Doubts {
    count: atomic<u32>,
    spare: u32,
    entries: array<vec2<u32>>,  // the row; its last and its new label, each less DOUBT, in 16 bits
}

@group(0) @binding(0) var<uniform> job: Job;
// 64-bit fixed point, low word first, indexed [workgroup][column][invocation].
@group(0) @binding(1) var<storage, read> points: array<vec2<u32>>;
@group(0) @binding(2) var<storage, read_write> labels: array<i32>;
@group(0) @binding(3) var<storage, read_write> last_labels: array<i32>;
// What one fixed-point step of each column is, where the data spans at most -1 to 1.
@group(0) @binding(4) var<storage, read> units: array<f32>;
// Sixteen centres to an element, indexed [sixteen][column].
@group(0) @binding(5) var<storage, read> centers: array<mat4x4<f32>>;
@group(0) @binding(6) var<storage, read_write> leads: array<Lead>;
@group(0) @binding(7) var<storage, read_write> doubts: Doubts;
// 96-bit sums, indexed [cluster][column][word]. Two more columns count members and arrivals.
@group(0) @binding(8) var<storage, read_write> totals: array<atomic<u32>>;
@group(0) @binding(9) var<storage, read_write> shown: array<u32>;

var<workgroup> partial: array<atomic<u32>, 3 * CELLS>;

fn fixed(row: u32, column: u32) -> vec2<u32> {
    return points[(row / GROUP * job.columns + column) * GROUP + row % GROUP];
}

fn coordinate(row: u32, column: u32) -> f32 {
    // With a signed low word, a small negative value does not cancel between the two.
    let value = fixed(row, column);
    let high = bitcast<i32>(value.y + (value.x >> 31u));
    return (f32(high) * 4294967296f + f32(bitcast<i32>(value.x))) * units[column];
}

fn with_one(lead: Lead, square: f32, label: u32) -> Lead {
    return Lead(
        min(lead.best, square),
        min(lead.second, max(lead.best, square)),
        select(lead.label, i32(label), square < lead.best),
    );
}

fn with_four(lead: Lead, squares: vec4<f32>, first: u32) -> Lead {
    let half = with_one(with_one(lead, squares.x, first), squares.y, first + 1u);
    return with_one(with_one(half, squares.z, first + 2u), squares.w, first + 3u);
}

fn squared(gaps: vec4<f32>) -> vec4<f32> {
    return gaps * gaps;
}

// Whether the lead is more than rounding could explain: in the sums of squares, in the coordinates
// as float32, and in the fixed point.
fn is_certain(lead: Lead, row: u32) -> bool {
    var norm = 0f;
    for (var column = 0u; column < job.columns; column++) {
        let x = coordinate(row, column);
        norm += x * x;
    }
    let error = f32(job.columns + 16u) * 0x1p-23f;
    let room = sqrt(lead.second) * (1f - error) - sqrt(lead.best) * (1f + error);
    return lead.best < FAR && room > sqrt(norm) * 0x1p-19f + 1e-15f;
}

@compute @workgroup_size(GROUP)
fn search(@builtin(global_invocation_id) id: vec3<u32>) {
    let row = id.x;
    if row >= job.rows {
        return;
    }
    var lead = Lead(FAR, FAR, 0);
    if job.first_center > 0u {
        lead = leads[row];
    }
    for (var first = 0u; first < job.band_size; first += 16u) {
        var squares = mat4x4<f32>();
        for (var column = 0u; column < job.columns; column++) {
            let x = coordinate(row, column);
            let c = centers[first / 16u * job.columns + column];
            squares += mat4x4(squared(c[0] - x), squared(c[1] - x), squared(c[2] - x), squared(c[3] - x));
        }
        let label = job.first_center + first + 1u;
        lead = with_four(with_four(lead, squares[0], label), squares[1], label + 4u);
        lead = with_four(with_four(lead, squares[2], label + 8u), squares[3], label + 12u);
    }
    if job.first_center + job.band_size < job.k {
        leads[row] = lead;
        return;
    }
    let last = labels[row];
    let label = select(DOUBT, lead.label, is_certain(lead, row));
    last_labels[row] = last;
    labels[row] = label;
    if label == DOUBT || last == DOUBT {
        let both = (u32(last - DOUBT) << 16u) | u32(label - DOUBT);
        doubts.entries[atomicAdd(&doubts.count, 1u)] = vec2(row, both);
    }
}

// WGSL has only 32-bit atomics, and cannot pass a pointer to one, so the carries are written twice.
fn add_to_partial(cell: u32, value: vec3<u32>) {
    let middle = value.y + u32(atomicAdd(&partial[3u * cell], value.x) > ~value.x);
    let carry = u32(middle < value.y) + u32(atomicAdd(&partial[3u * cell + 1u], middle) > ~middle);
    atomicAdd(&partial[3u * cell + 2u], value.z + carry);
}

fn add_to_total(cell: u32, value: vec3<u32>) {
    let middle = value.y + u32(atomicAdd(&totals[3u * cell], value.x) > ~value.x);
    let carry = u32(middle < value.y) + u32(atomicAdd(&totals[3u * cell + 1u], middle) > ~middle);
    atomicAdd(&totals[3u * cell + 2u], value.z + carry);
}

fn widened(value: vec2<u32>) -> vec3<u32> {
    return vec3(value, 0u - (value.y >> 31u));
}

fn negated(value: vec2<u32>) -> vec2<u32> {
    return vec2(0u - value.x, ~value.y + u32(value.x == 0u));
}

@compute @workgroup_size(GROUP)
fn gather(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let row = group.x * GROUP + lane;
    // Places in the band. No label, or one from another band, lands past its end.
    var joins = job.band_size;
    var leaves = job.band_size;
    if row < job.rows && labels[row] != last_labels[row] {
        joins = bitcast<u32>(labels[row] - 1) - job.first_center;
        leaves = bitcast<u32>(last_labels[row] - 1) - job.first_center;
    }
    let all_columns = job.columns + 2u;
    let at_once = CELLS / job.band_size;
    for (var first = 0u; first < all_columns; first += at_once) {
        let width = min(at_once, all_columns - first);
        let cells = job.band_size * width;
        // Not every driver clears workgroup memory.
        for (var word = lane; word < 3u * cells; word += GROUP) {
            atomicStore(&partial[word], 0u);
        }
        workgroupBarrier();
        if min(joins, leaves) < job.band_size {
            for (var i = 0u; i < width; i++) {
                var value = vec2(1u, 0u);
                if first + i < job.columns {
                    value = fixed(row, first + i);
                }
                if joins < job.band_size {
                    add_to_partial(joins * width + i, widened(value));
                }
                if leaves < job.band_size && first + i <= job.columns {
                    add_to_partial(leaves * width + i, widened(negated(value)));
                }
            }
        }
        workgroupBarrier();
        for (var cell = lane; cell < cells; cell += GROUP) {
            let sum = vec3(
                atomicLoad(&partial[3u * cell]),
                atomicLoad(&partial[3u * cell + 1u]),
                atomicLoad(&partial[3u * cell + 2u]),
            );
            let place = cell / width * all_columns + first + cell % width;
            if any(sum != vec3(0u)) {
                add_to_total(place, sum);
            }
            if group.x < job.shown_groups {
                let word = 3u * (group.x * job.band_size * all_columns + place);
                shown[word] = sum.x;
                shown[word + 1u] = sum.y;
                shown[word + 2u] = sum.z;
            }
        }
        workgroupBarrier();
    }
}
