#pragma once

#include <meander/anomaly/model_file.hpp>
#include <meander/classify/model_file.hpp>
#include <meander/embed/model_file.hpp>
#include <meander/explain/model_file.hpp>
#include <meander/io/read_any_graph.hpp>
#include <meander/link/model_file.hpp>
#include <meander/meander.hpp>
