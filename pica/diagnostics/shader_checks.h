// The rules for the front end.
#pragma once

#include "pica200/pica/diagnostics/report.h"
#include "pica200/pica/shader/unit.h"
#include "pica200/raster/mesh.h"

namespace pica200 {

void check_counts(const GeometryState& geometry, const ShaderSettings& vertex_shader, const OutputMap& map,
                  u32 attributes, Report& report);

void check_interpolators(const OutputMap& map, Report& report);

/// `is_stale` carries what earlier draws left.
void check_vertex_code(bool runs_geometry_shader, bool& is_stale, Report& report);

void report_shader_findings(const ShaderFindings& findings, const ShaderRun& run, Report& report);

void check_vertices(const ShadedMesh& mesh, const VertexSummary& summary, Report& report);

}  // namespace pica200
