#include "bitstep/internal/frame_bytes.hpp"

#include "bitstep/internal/frame_fields.hpp"
#include "state/decode.hpp"

namespace bitstep::internal {

void write_frame(ByteWriter& out, const Frame& frame) {
    const auto all_but_tick = [&](const Field& field, const auto& value, const auto& usual) {
        if (static_cast<const void*>(&value) != &frame.tick) FieldEncoder{out}(field, value, usual);
    };
    Describe<Frame>::fields(all_but_tick, frame, defaults<Frame>());
    out.u8(end_of_fields);
}

Result<Frame> read_frame(ByteReader& in) {
    Frame frame;
    decode(in, frame);
    if (in.failed() || frame.tick != 0) return Error{"the frame's bytes are malformed"};
    return frame;
}

}  // namespace bitstep::internal
