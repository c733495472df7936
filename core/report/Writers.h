// One function for each row of the table of formats.
#pragma once

#include "report/Reports.h"

namespace convscope {

std::string markdownReport(const ReportRequest& request);
std::string htmlReport(const ReportRequest& request);
std::string pngReport(const ReportRequest& request);
std::string stepsAsTraceEvents(const ReportRequest& request);
std::string stepsAsCsv(const ReportRequest& request);
std::string numpyScript(const ReportRequest& request);
std::string pytorchScript(const ReportRequest& request);

} // namespace convscope
