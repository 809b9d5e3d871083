#pragma once

// trompeloeil, reporting its failures to GoogleTest.

#include <gtest/gtest.h>

#include <gtest/trompeloeil.hpp>
