#include "compiler/codegen/lld/link.h"

#include <lld/Common/Driver.h>

LLD_HAS_DRIVER(elf)

bool sg_link(std::span<const char* const> arguments, std::string& messages) {
  llvm::raw_string_ostream stream(messages);
  return lld::lldMain({arguments.data(), arguments.size()}, stream, stream, {{lld::Gnu, &lld::elf::link}}).retCode == 0;
}
