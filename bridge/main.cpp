#include "bridge/cli/command_line.h"

int main(int argc, char** argv) { return erp_bridge::cli::run(argc, argv); }
