#include "views/panels/PictureStore.h"

#include "views/panels/View.h"

#include <QPointer>

namespace convscope {
namespace {

/// In cells, each of which takes some nanoseconds.
constexpr Index LargestAtOnce = 1 << 17;
constexpr Index MostAtOnce = 1 << 19;
constexpr Index MostInOneJob = 1 << 22;
constexpr Index MostKeptBytes = 1 << 27;

PicturePointer madePicture(const std::shared_ptr<const Run>& run, const SheetRequest& request)
{
    struct Held {
        std::shared_ptr<const Run> run;
        SheetPicture picture;
    };
    const auto held = std::make_shared<const Held>(Held{run, pictureOf(*run, request)});
    return {held, &held->picture};
}

/// Roughly.
Index bytesOf(const SheetPicture& picture)
{
    const GridPoint size = picture.shades ? picture.shades->size() : GridPoint();
    return 4096 + 2 * size.row * size.column + 8 * std::ssize(picture.writers);
}

} // namespace

PictureStore::PictureStore(View& view)
    : m_view(view)
{
}

PicturePointer PictureStore::find(const SheetRequest& request) const
{
    const auto found = m_pictures.find(request);
    return found == m_pictures.end() ? nullptr : found->second;
}

void PictureStore::keep(PicturePointer picture)
{
    if (m_keptBytes > MostKeptBytes) {
        std::erase_if(m_pictures, [this](const auto& entry) {
            return std::ranges::count(m_wanted, entry.first) == 0;
        });
        m_keptBytes = 0;
    }
    m_keptBytes += bytesOf(*picture);
    const SheetRequest request = picture->request;
    m_pictures[request] = std::move(picture);
}

void PictureStore::want(const std::shared_ptr<const Run>& run, std::vector<SheetRequest> requests)
{
    if (run != m_run) {
        m_run = run;
        m_pictures.clear();
        m_keptBytes = 0;
        m_isWorking = false;
    } else if (requests == m_wanted) {
        return;
    }
    m_wanted = std::move(requests);
    Index spent = 0;
    for (const SheetRequest& request : m_wanted) {
        const Index cost = costOf(*run, request);
        if (!find(request) && cost <= LargestAtOnce && spent + cost <= MostAtOnce) {
            spent += cost;
            keep(madePicture(run, request));
        }
    }
    startWork();
}

void PictureStore::startWork()
{
    std::vector<SheetRequest> batch;
    Index cost = 0;
    for (const SheetRequest& request : m_wanted) {
        if (!m_isWorking && cost < MostInOneJob && !find(request)) {
            cost += costOf(*m_run, request);
            batch.push_back(request);
        }
    }
    if (batch.empty())
        return;
    m_isWorking = true;
    // The job holds the run only once it starts, so those of a closed one cost nothing.
    Q_EMIT m_view.workRequested([batch, weak = std::weak_ptr(m_run), store = QPointer(this)] {
        std::vector<PicturePointer> made;
        for (const SheetRequest& request : batch) {
            if (const std::shared_ptr<const Run> run = weak.lock())
                made.push_back(madePicture(run, request));
        }
        return [store, weak, made] {
            if (!store || store->m_run != weak.lock())
                return;
            for (const PicturePointer& picture : made)
                store->keep(picture);
            store->m_isWorking = false;
            store->startWork();
            store->m_view.redraw();
        };
    });
}

} // namespace convscope
