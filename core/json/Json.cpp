#include "json/Json.h"

#include "tensor/InputError.h"
#include "tensor/Names.h"

#include <nlohmann/json.hpp>

#include <set>

namespace convscope {
namespace {

using Value = nlohmann::ordered_json;

std::shared_ptr<const Value> held(Value value)
{
    return std::make_shared<const Value>(std::move(value));
}

template <class Item>
std::vector<Item> listOf(const Json& json, Item (Json::*read)() const)
{
    std::vector<Item> result;
    for (const Json& item : json.isArray() ? json.items() : std::vector<Json>(1, json))
        result.push_back((item.*read)());
    return result;
}

} // namespace

Json::Json()
    : m_value(held(nullptr))
{
}

Json::Json(bool value)
    : m_value(held(value))
{
}

Json::Json(double value)
    : m_value(std::isfinite(value) ? held(value)
                                   : held(std::isnan(value) ? "nan" : fmt::format("{}", value)))
{
}

Json::Json(std::string_view value)
    : m_value(held(value))
{
}

Json::Json(std::shared_ptr<const Value> value, std::string name)
    : m_value(std::move(value))
    , m_name(std::move(name))
{
}

Json Json::fromInteger(Index value)
{
    return {held(value), {}};
}

Json Json::array(const std::vector<Json>& items)
{
    Value result = Value::array();
    for (const Json& item : items)
        result.push_back(*item.m_value);
    return {held(std::move(result)), {}};
}

Json Json::object(const std::vector<Member>& members)
{
    Value result = Value::object();
    for (const auto& [key, value] : members)
        result[key] = *value.m_value;
    return {held(std::move(result)), {}};
}

Json Json::parse(std::string_view text)
{
    static constexpr int Deepest = 32;
    std::vector<std::set<std::string>> keys;
    const auto inspect = [&keys](int depth, Value::parse_event_t event, Value& parsed) {
        if (depth > Deepest)
            refuse("it nests deeper than {} levels", Deepest);
        if (event == Value::parse_event_t::object_start)
            keys.emplace_back();
        else if (event == Value::parse_event_t::object_end)
            keys.pop_back();
        else if (event == Value::parse_event_t::key && !keys.back().insert(parsed).second)
            refuse("the key {} is given twice", parsed.dump());
        return true;
    };
    try {
        return {held(Value::parse(text, inspect, true, true)), {}};
    } catch (const Value::exception& error) {
        const std::string_view message = error.what();
        refuse("not valid UTF-8 JSON: {}", message.substr(message.find(']') + 2));
    }
}

std::string Json::dump(int indent) const
{
    return m_value->dump(indent, ' ', false, Value::error_handler_t::replace);
}

bool Json::isNull() const
{
    return m_value->is_null();
}

bool Json::isText() const
{
    return m_value->is_string();
}

bool Json::isArray() const
{
    return m_value->is_array();
}

bool Json::isObject() const
{
    return m_value->is_object();
}

bool Json::boolean() const
{
    if (!m_value->is_boolean())
        refuseAs("true or false");
    return m_value->get<bool>();
}

Index Json::integer() const
{
    const double value = m_value->is_number() ? m_value->get<double>() : 0.5;
    if (value != std::trunc(value) || std::abs(value) >= 0x1p62)
        refuseAs("a whole number");
    return m_value->get<Index>();
}

double Json::number() const
{
    if (!m_value->is_number())
        refuseAs("a number");
    return m_value->get<double>();
}

std::string Json::text() const
{
    if (!isText())
        refuseAs("a string");
    return m_value->get<std::string>();
}

std::string Json::scalarText() const
{
    return m_value->is_number() ? dump() : text();
}

std::vector<Json> Json::items() const
{
    if (!isArray())
        refuseAs("a list");
    std::vector<Json> result;
    for (const Value& item : *m_value)
        result.push_back(child(item, fmt::format("[{}]", result.size())));
    return result;
}

Shape Json::integers() const
{
    return listOf(*this, &Json::integer);
}

std::vector<double> Json::numbers() const
{
    return listOf(*this, &Json::number);
}

std::vector<std::string> Json::texts() const
{
    return listOf(*this, &Json::text);
}

std::vector<Json::Member> Json::members() const
{
    if (!isObject())
        refuseAs("an object");
    std::vector<Member> result;
    for (const auto& member : m_value->items())
        result.emplace_back(member.key(), child(member.value(), member.key()));
    return result;
}

std::optional<Json> Json::find(std::string_view key) const
{
    if (!isObject())
        refuseAs("an object");
    const auto found = m_value->find(std::string(key));
    if (found == m_value->end() || found->is_null())
        return std::nullopt;
    return child(*found, key);
}

Json Json::operator[](std::string_view key) const
{
    if (const std::optional<Json> found = find(key))
        return *found;
    refuse("{} is missing", child(*m_value, key).m_name);
}

void Json::allowOnly(const std::vector<std::string_view>& keys) const
{
    for (const auto& [key, value] : members()) {
        if (std::ranges::find(keys, key) == keys.end())
            refuseUnknown(m_name.empty() ? "key" : fmt::format("{} key", m_name), key, keys);
    }
}

Json Json::child(const Value& value, std::string_view key) const
{
    const bool joined = m_name.empty() || key.starts_with('[');
    return {{m_value, &value}, fmt::format("{}{}{}", m_name, joined ? "" : ".", key)};
}

void Json::refuseAs(std::string_view wanted) const
{
    constexpr size_t Longest = 60;
    const std::string shown = m_value->dump(-1, ' ', true, Value::error_handler_t::replace);
    refuse("{} must be {}, but is {}{}", m_name.empty() ? "the value" : m_name, wanted,
           shown.substr(0, Longest), shown.size() > Longest ? "..." : "");
}

} // namespace convscope
