#include "cli/Commands.h"

#include <iostream>

int main(int argc, char** argv)
{
    convscope::Devices devices;
    return convscope::runCommandLine({argv + 1, argv + argc}, devices, std::cout, std::cerr);
}
