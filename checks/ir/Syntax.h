// How the calls that a fix may rewrite are spelled in the source.

#ifndef CUDACTX_IR_SYNTAX_H
#define CUDACTX_IR_SYNTAX_H

namespace cudactx::ir {

struct Syntax {};

} // namespace cudactx::ir

#endif // CUDACTX_IR_SYNTAX_H
