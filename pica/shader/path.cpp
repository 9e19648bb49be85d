#include "pica200/pica/shader/path.h"

namespace pica200 {

bool FlowState::advance(u32 target, bool breaks) {
    const u32 following = address + 1;
    u32 proposals = (target != following ? 1 : 0) + (calls.top().end == following ? 1 : 0);
    address = target;

    // Documented: the fourth call to end at once loses its jump.
    for (u32 popped = 0, watched = following; calls.top().end == watched; ++popped) {
        watched = calls.pop().next;
        if (popped < 3) address = watched;
    }
    if (ifs.top().end == following) {
        address = ifs.pop().next;
        ++proposals;
    }
    if (breaks || loops.top().end == following) {
        FlowBlock& loop = loops.top();
        loop_counter += loop.step;
        proposals += breaks ? 0 : 1;
        if (!breaks && loop.passes_left > 0) {
            --loop.passes_left;
            address = loop.next;
        } else {
            address = loop.end;
            if (loops.size() > 1) loop_counter = loop.outer_counter;
            loops.pop();
        }
    }
    return proposals <= 1;
}

}  // namespace pica200
